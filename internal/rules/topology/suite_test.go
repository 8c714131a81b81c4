package topology_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/yaml"

	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/rules/topology"
)

func TestTopologyRules(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Topology rules")
}

const (
	cleanCluster = `{metadata: {name: shop, namespace: team}, spec: {topology: {classRef: {name: std}, version: v1.34.0}}}`
	cleanClass   = `
metadata: {name: std, namespace: team}
spec:
  controlPlane:
    templateRef: {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlaneTemplate, name: cp}
    machineInfrastructure:
      templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: DevMachineTemplate, name: cp}
  workers: {machineDeployments: [{class: general}], machinePools: [{class: general}]}`

	atControlPlane      = "spec.topology.controlPlane.metadata"
	atDeployment        = "spec.topology.workers.machineDeployments[0]"
	atPool              = "spec.topology.workers.machinePools[0]"
	atClassControlPlane = "spec.controlPlane.metadata"
	atDeploymentClass   = "spec.workers.machineDeployments[0]"
)

// overlay decodes each YAML text over the last: structs and maps merge, lists are replaced.
// It panics, as entries are built before Gomega can fail a test.
func overlay[T any](texts ...string) *T {
	object := new(T)
	for _, text := range texts {
		if err := yaml.UnmarshalStrict([]byte(text), object); err != nil {
			panic(err)
		}
	}
	return object
}

func cluster(changes ...string) *clusterv1.Cluster {
	return overlay[clusterv1.Cluster](append([]string{cleanCluster}, changes...)...)
}

func class(changes ...string) *clusterv1.ClusterClass {
	return overlay[clusterv1.ClusterClass](append([]string{cleanClass}, changes...)...)
}

// inCluster judges a Cluster beside a clean class, and alone judges it without one.
func inCluster(changes ...string) *topology.Input { return beside(class(), changes...) }
func alone(changes ...string) *topology.Input     { return beside(nil, changes...) }

func beside(class *clusterv1.ClusterClass, changes ...string) *topology.Input {
	return &topology.Input{Cluster: cluster(changes...), Class: class}
}

func inClass(changes ...string) *topology.Input { return usedBy(class(changes...)) }

func usedBy(class *clusterv1.ClusterClass, clusters ...*clusterv1.Cluster) *topology.Input {
	return &topology.Input{Class: class, Clusters: clusters}
}

// These build the changes.
func labels(entries string) string      { return "metadata: {labels: {" + entries + "}}" }
func annotations(entries string) string { return "metadata: {annotations: {" + entries + "}}" }
func controlPlane(fields string) string { return "spec: {topology: {controlPlane: {" + fields + "}}}" }
func workers(lists string) string       { return "spec: {topology: {workers: {" + lists + "}}}" }

func deployment(fields ...string) string {
	return workers("machineDeployments: [{class: general, name: web, " + strings.Join(fields, ", ") + "}]")
}

func pool(fields ...string) string {
	return workers("machinePools: [{class: general, name: batch, " + strings.Join(fields, ", ") + "}]")
}

func classControlPlane(fields string) string { return "spec: {controlPlane: {" + fields + "}}" }

func deploymentClass(fields string) string {
	return "spec: {workers: {machineDeployments: [{class: general, " + fields + "}]}}"
}

func letters(count int) string { return strings.Repeat("a", count) }

var tabled []string

// describeRule runs every rule on each entry, so a table also shows that one mistake gives one
// finding. What another rule finds is expected as just its id. "deny*" rests on another object.
func describeRule(id string, entries ...TableEntry) bool {
	tabled = append(tabled, id)
	return DescribeTable(id, func(in *topology.Input, want ...string) {
		result := topology.Rules.Check(in)
		var got []string
		for _, f := range result.Findings {
			switch {
			case f.Rule != id:
				got = append(got, f.Rule)
			case f.CrossObject:
				got = append(got, render(f.Severity.String()+"*", f))
			default:
				got = append(got, render(f.Severity.String(), f))
			}
		}
		for _, f := range result.NotChecked {
			if f.Rule == id {
				got = append(got, render("unchecked", f))
			}
		}
		Expect(got).To(ConsistOf(want))
	}, entries)
}

func render(label string, f rules.Finding) string {
	return fmt.Sprintf("%s %s: %s", label, f.Path, f.Message())
}

var _ = Describe("the list of rules", func() {
	It("has one table for each rule", func() {
		var ids []string
		for _, rule := range topology.Rules {
			Expect(rule.ID).To(MatchRegexp(`^[a-z]+\.[a-z0-9]+(-[a-z0-9]+)*$`))
			Expect(ids).NotTo(ContainElement(rule.ID))
			Expect(rule.Doc).To(HaveSuffix("."), rule.ID)
			ids = append(ids, rule.ID)
		}
		Expect(tabled).To(ConsistOf(ids))
	})

	It("leaves a Cluster without a topology alone", func() {
		plain := overlay[clusterv1.Cluster](labels("a b: c"))
		Expect(topology.Rules.Check(&topology.Input{Cluster: plain})).To(BeZero())
	})

	It("does not repeat a class's fault on its Clusters", func() {
		bad := class(deploymentClass(labels("a b: c")))
		Expect(topology.Rules.Check(beside(bad, deployment()))).To(BeZero())
	})
})
