package topology_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/internal/kinds"
	"github.com/nodegate/nodegate/internal/topology"
)

const (
	shop         = "Cluster/shop"
	web          = "MachineDeployment/shop-web"
	controlPlane = "KubeadmControlPlane/shop-cp"
	worker       = "Machine/shop-web-0"
	deleting     = `metadata: {deletionTimestamp: "2026-01-01T00:10:00Z", finalizers: [machine.cluster.x-k8s.io]}`
)

func webIs(fields string) string {
	return "spec: {topology: {workers: {machineDeployments: [{name: web, " + fields + "}]}}}"
}

func patching(path string) string {
	return "spec: {patches: [{name: zone, definitions: [{selector: {kind: GenericInfrastructureClusterTemplate}, jsonPatches: [{op: add, path: " + path + "}]}]}]}"
}

var _ = DescribeTable("the audit of a live cluster",
	func(change func(*fixture), want ...string) {
		f := newFixture()
		change(f)
		result := f.audit(topology.AuditOptions{})
		got := result.NotChecked
		for _, d := range result.Differences {
			words := fmt.Sprint(d.Problem, " ", d.Kind, "/", d.Name, " ", d.Key, " ", d.Wanted, " ", d.Found, " ", d.Source)
			if d.Held {
				words += " (held)"
			}
			got = append(got, strings.Join(strings.Fields(words), " "))
		}
		Expect(got).To(ConsistOf(want))
	},
	Entry("takes another controller's key for no fault", func(f *fixture) { f.edit(worker, "metadata: {labels: {a: b}, annotations: {a: b}}") }),
	Entry("but not in a selector", func(f *fixture) { f.edit(web, "spec: {selector: {matchLabels: {a: b}}}") }, "Extra "+web+" a b"),
	Entry("traces a value to where it is written", func(f *fixture) { f.edit(worker, "metadata: {labels: {from: hand, class: null}}") },
		"Different "+worker+" from topology hand Cluster/shop spec.topology.workers.machineDeployments[web].metadata",
		"Missing "+worker+" class a ClusterClass/standard spec.workers.machineDeployments[general].metadata"),
	Entry("traces one to a template", func(f *fixture) { f.edit("KubeadmConfig/shop-web-0", "metadata: {labels: {inner: null}}") },
		"Missing KubeadmConfig/shop-web-0 inner a KubeadmConfigTemplate/bootstrap spec.template.metadata"),
	Entry("gives neither value of an annotation", func(f *fixture) { f.edit(controlPlane, "metadata: {annotations: {from: secret}}") },
		"Different "+controlPlane+" from Cluster/shop spec.topology.controlPlane.metadata"),
	Entry("reports a new label where it stops, not on every Machine",
		func(f *fixture) {
			f.edit(shop, webIs("class: general, metadata: {labels: {from: topology, new: a}, annotations: {from: topology}}"))
		},
		"Missing "+web+" new a Cluster/shop spec.topology.workers.machineDeployments[web].metadata",
		"Missing "+web+" new a Cluster/shop spec.topology.workers.machineDeployments[web].metadata"),
	Entry("puts fixed keys first, and withholds the upgrade switches", func(f *fixture) {
		f.edit(shop, webIs(`class: general, metadata: {labels: {from: topology, cluster.x-k8s.io/cluster-name: other}, `+
			`annotations: {from: topology, topology.cluster.x-k8s.io/defer-upgrade: "", topology.cluster.x-k8s.io/hold-upgrade-sequence: ""}}`))
	}),
	Entry("excuses a deployment that waits for its upgrade", func(f *fixture) {
		f.edit(web, "{metadata: {labels: {class: null}}, spec: {template: {spec: {version: v1.33.0}}}}")
	}, "Missing "+web+" class a ClusterClass/standard spec.workers.machineDeployments[general].metadata (held)"),
	Entry("excuses a paused object", func(f *fixture) {
		f.edit(worker, "metadata: {labels: {machine-template-hash: null}, annotations: {cluster.x-k8s.io/paused: ''}}")
	}, "Missing "+worker+" machine-template-hash h Cluster API (held)"),
	Entry("passes over a Machine that is being deleted", func(f *fixture) { f.edit(worker, deleting).remove("KubeadmConfig/shop-web-0") }),
	Entry("lets an outdated control plane Machine come from an earlier copy", func(f *fixture) {
		f.edit("GenericInfrastructureMachine/shop-cp-0", "metadata: {labels: {inner: old}, annotations: {cluster.x-k8s.io/cloned-from-name: old}}")
		f.edit("Machine/shop-cp-0", "status: {conditions: [{type: UpToDate, status: 'False'}]}")
	}),
	Entry("holds an old MachineSet's machines against its own copy", func(f *fixture) {
		fresh := f.find("KubeadmConfigTemplate/shop-web").DeepCopy()
		fresh.SetName("fresh")
		f.objects = append(f.objects, fresh)
		f.edit(web, "spec: {template: {spec: {bootstrap: {configRef: {name: fresh}}}}}")
		for _, template := range []string{bootstrapTemplate, "KubeadmConfigTemplate/fresh"} {
			f.edit(template, "spec: {template: {metadata: {labels: {inner: new}}}}")
		}
		f.edit("KubeadmConfig/shop-web-1", "metadata: {labels: {inner: new}}").edit("KubeadmConfig/shop-batch", "metadata: {labels: {inner: new}}")
	}, "Different KubeadmConfig/shop-web-1 inner a new KubeadmConfigTemplate/shop-web spec.template.metadata"),
	Entry("follows the older contract's reference", func(f *fixture) {
		f.edit(controlPlane, "spec: {machineTemplate: {spec: null, infrastructureRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: GenericInfrastructureMachineTemplate, name: shop-cp}}}")
		f.edit("GenericInfrastructureMachineTemplate/shop-cp", "metadata: {labels: {outer: null}}")
	}, "Missing GenericInfrastructureMachineTemplate/shop-cp outer a "+machineTemplate+" metadata"),
	Entry("names objects that are gone", func(f *fixture) { f.remove(controlPlane, "KubeadmConfig/shop-web-1", "MachinePool/shop-batch") },
		"ObjectMissing "+controlPlane, "ObjectMissing KubeadmConfig/shop-web-1", "ObjectMissing MachinePool/batch"),
	Entry("excuses a worker that Cluster API has yet to create", func(f *fixture) {
		f.remove(web).edit(shop, "status: {conditions: [{type: TopologyReconciled, status: 'False', reason: ClusterCreating}]}")
	}, "ObjectMissing MachineDeployment/web (held)"),
	Entry("names a worker that the Cluster lacks", func(f *fixture) { f.edit(shop, "spec: {topology: {workers: {machinePools: null}}}") },
		"Unmatched MachinePool/shop-batch"),
	Entry("names a worker whose class is unknown", func(f *fixture) { f.edit(shop, webIs("class: gpu")) }, "Unmatched "+web),
	Entry("leaves a deployment outside the topology alone", func(f *fixture) {
		f.edit(shop, "spec: {topology: {workers: {machineDeployments: null}}}").edit(web, "{metadata: {labels: null}, spec: {template: {metadata: null}}}")
	}),
	Entry("says what it may not read", func(f *fixture) { f.refusals["KubeadmConfig"] = forbidden },
		`"KubeadmConfig" cannot be read without get, list and watch on its kind`),
	Entry("leaves open only the key that a patch writes", func(f *fixture) {
		f.edit(standard, patching("/spec/template/metadata/labels/network"))
		f.edit("GenericInfrastructureCluster/shop", "metadata: {labels: {network: b}, annotations: {network: b}}")
	}, `Keys that patch "zone" may write`, "Different GenericInfrastructureCluster/shop network "+networkTemplate+" spec.template.metadata"),
	Entry("checks the fixed keys despite an external patch", func(f *fixture) {
		f.edit(standard, "spec: {patches: [{name: ext, external: {generatePatchesExtension: a}}]}")
		f.edit("GenericInfrastructureCluster/shop", "metadata: {labels: {network: b, cluster.x-k8s.io/cluster-name: null}}")
	}, `Keys that patch "ext" may write`, "Missing GenericInfrastructureCluster/shop cluster.x-k8s.io/cluster-name shop Cluster API"),
)

var _ = It("gives no verdict before every kind is listed", func() {
	f := newFixture()
	f.refusals["KubeadmConfig"] = kinds.ErrNotSynced
	reader := f.reader()
	Expect(f.state(reader).Audit(ctx, reader, must(topology.ResolveBlueprint(ctx, reader, f.class())), exact)).Error().To(MatchError(kinds.ErrNotSynced))
})
