package topology_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/topology"
)

var exact = topology.AuditOptions{Exact: true}

func (f *fixture) audit(opts topology.AuditOptions) topology.AuditResult {
	reader := f.reader()
	return must(f.state(reader).Audit(ctx, reader, must(topology.ResolveBlueprint(ctx, reader, f.class())), opts))
}

const (
	outer = "metadata"
	inner = "spec.template.metadata"
)

// The fixture spells out each row's maps by hand. A row holds if the audit takes exactly those:
// it is silent on them, asks for every key when they are emptied, and objects to one more.
var _ = DescribeTable("the metadata of each owned object",
	func(name, field string, ignored ...string) {
		f := newFixture()
		Expect(f.audit(exact)).To(BeZero())

		sides := []string{"labels", "annotations"}
		if field == "spec.selector" {
			sides = []string{"matchLabels"}
		}
		want := map[string]bool{}
		for _, side := range sides {
			path := append(strings.Split(field, "."), side)
			entries, _, _ := unstructured.NestedStringMap(f.find(name).Object, path...)
			Expect(entries).NotTo(BeEmpty())
			for key, value := range entries {
				if side == "annotations" {
					value = ""
				}
				want[fmt.Sprintf("Missing %s.%s %s=%s", field, side, key, value)] = true
			}
			want[fmt.Sprintf("Extra %s.%s extra=", field, side)] = true
			Expect(unstructured.SetNestedStringMap(f.find(name).Object, map[string]string{"extra": "a"}, path...)).To(Succeed())
		}
		for _, key := range ignored {
			Expect(want).To(HaveKey("Missing metadata.annotations " + key + "="))
			delete(want, "Missing metadata.annotations "+key+"=")
		}

		got := map[string]bool{}
		for _, d := range f.audit(exact).Differences {
			if d.Kind+"/"+d.Name == name && strings.HasPrefix(d.Field, field) {
				got[fmt.Sprintf("%s %s %s=%s", d.Problem, d.Field, d.Key, d.Wanted)] = true
			}
		}
		Expect(got).To(Equal(want))
	},
	Entry("T1", "GenericInfrastructureCluster/shop", outer),
	Entry("T2", "KubeadmControlPlane/shop-cp", outer),
	Entry("T3", "KubeadmControlPlane/shop-cp", "spec.machineTemplate.metadata"),
	Entry("T4", "GenericInfrastructureMachineTemplate/shop-cp", outer),
	Entry("T5", "GenericInfrastructureMachineTemplate/shop-cp", inner),
	Entry("T6", "Machine/shop-cp-0", outer, "pre-terminate.delete.hook.machine.cluster.x-k8s.io/kcp-cleanup"),
	Entry("T7", "GenericInfrastructureMachine/shop-cp-0", outer),
	Entry("T8", "KubeadmConfig/shop-cp-0", outer, "machine.cluster.x-k8s.io/certificates-expiry"),
	Entry("T10", "MachineDeployment/shop-web", outer, revision),
	Entry("T11", "MachineDeployment/shop-web", "spec.selector"),
	Entry("T12", "MachineDeployment/shop-web", inner),
	Entry("T13", "GenericInfrastructureMachineTemplate/shop-web", outer),
	Entry("T14", "GenericInfrastructureMachineTemplate/shop-web", inner),
	Entry("T15", "KubeadmConfigTemplate/shop-web", outer),
	Entry("T16", "KubeadmConfigTemplate/shop-web", inner),
	Entry("T17", "MachineSet/shop-web-1", outer, revision, "machinedeployment.clusters.x-k8s.io/desired-replicas",
		"machinedeployment.clusters.x-k8s.io/max-replicas", "cluster.x-k8s.io/disable-machine-create"),
	Entry("T18", "MachineSet/shop-web-1", "spec.selector"),
	Entry("T19", "MachineSet/shop-web-1", inner),
	Entry("T20", "Machine/shop-web-0", outer),
	Entry("T21", "GenericInfrastructureMachine/shop-web-0", outer),
	Entry("T22", "KubeadmConfig/shop-web-0", outer),
	Entry("T24", "MachinePool/shop-batch", outer),
	Entry("T25", "MachinePool/shop-batch", inner),
	Entry("T26", "GenericInfrastructureMachinePool/shop-batch", outer),
	Entry("T27", "KubeadmConfig/shop-batch", outer),
)

const revision = "machinedeployment.clusters.x-k8s.io/revision"

var _ = DescribeTable("a Node carries the synced labels of its Machine, and may have more",
	func(machine string) {
		f := newFixture().edit("Machine/"+machine, "metadata: {labels: {node.cluster.x-k8s.io/rack: a, node-role.kubernetes.io/web: ''}}")
		node := map[string]string{"node.cluster.x-k8s.io/rack": "a", "node-role.kubernetes.io/web": "", "kubernetes.io/os": "linux"}
		opts := topology.AuditOptions{NodeLabels: map[string]map[string]string{machine: node}}
		Expect(f.audit(opts)).To(BeZero())

		node["node.cluster.x-k8s.io/rack"] = "b"
		Expect(f.audit(opts).Differences).To(ConsistOf(topology.Difference{Difference: v1alpha1.Difference{
			Kind: "Node", Name: machine, Field: "metadata.labels", Key: "node.cluster.x-k8s.io/rack", Problem: "Different",
			Source: "Machine/" + machine + " metadata", Wanted: "a", Found: "b",
		}}))
		opts.ProviderPrefixes = []string{"node.cluster"}
		Expect(f.audit(opts)).To(BeZero(), "T28")
	},
	Entry("T9", "shop-cp-0"),
	Entry("T23", "shop-web-0"),
)

var _ = It("T28 strips a provider's keys only when asked, and only from a machine's objects", func() {
	f := newFixture()
	for _, name := range []string{"Machine/shop-web-0", "GenericInfrastructureMachine/shop-web-0", "KubeadmConfig/shop-web-0", "MachineSet/shop-web-1"} {
		f.edit(name, "metadata: {labels: {provider.example/zone: a}}")
	}
	Expect(f.audit(exact).Differences).To(HaveLen(4))
	Expect(f.audit(topology.AuditOptions{Exact: true, ProviderPrefixes: []string{"provider.example/"}}).Differences).
		To(ConsistOf(HaveField("Kind", "MachineSet")))
})
