package topology_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/nodegate/nodegate/internal/rules/topology"
)

func workerNamed(name string) string {
	return workers(fmt.Sprintf("machineDeployments: [{class: general, name: %q}]", name))
}

func needing(name, workerClass string) *clusterv1.Cluster {
	return cluster("metadata: {name: "+name+"}", workers("machineDeployments: [{name: a, class: "+workerClass+"}, {name: b, class: "+workerClass+"}]"))
}

var _ = describeRule("topology.worker-name",
	Entry("accepts 63 bytes with a dot", inCluster(workerNamed("a."+letters(61)))),
	Entry("leaves the names of worker classes free", inClass("spec: {workers: {machinePools: [{class: Big_Pool}]}}")),
	Entry("refuses 64 bytes", inCluster(workerNamed(letters(64))),
		"deny "+atDeployment+".name: The worker's name becomes a label value, and has 64 bytes. "+useDNSName),
	Entry("refuses a label value that is no DNS name", inCluster(workerNamed("Web_1")),
		"deny "+atDeployment+`.name: The worker's name becomes part of object names, and "Web_1" is not a DNS subdomain. `+useDNSName),
	Entry("refuses no name", inCluster(workers("machinePools: [{class: general}]")), "deny "+atPool+".name: The worker has no name. "+useDNSName),
)

var _ = describeRule("topology.worker-name-duplicate",
	Entry("accepts a pool named like a deployment", inCluster(workerNamed("batch"), pool())),
	Entry("refuses the second of two", inCluster(workers("machinePools: [{class: general, name: a}, {class: general, name: a}]")),
		`deny spec.topology.workers.machinePools[1].name: "a" is already the name of `+atPool+". Rename or remove one of them."),
)

var _ = describeRule("topology.worker-class-duplicate",
	Entry("accepts a pool class named like a deployment class", inClass()),
	Entry("refuses the second of two", inClass("spec: {workers: {machineDeployments: [{class: a}, {class: a}]}}"),
		`deny spec.workers.machineDeployments[1].class: "a" is already the class of `+atDeploymentClass+". Rename or remove one of them."),
)

var _ = describeRule("topology.worker-class-unknown",
	Entry("accepts classes that exist", inCluster(deployment(), pool())),
	Entry("offers the classes that exist", inCluster(workers("machineDeployments: [{class: gpu, name: a}]")),
		"deny* "+atDeployment+`.class: ClusterClass "std" has no MachineDeployment class "gpu", so Cluster API cannot reconcile this Cluster. `+
			`Add it to the ClusterClass, or use one that it has: "general".`),
	Entry("does not lend a deployment class to a pool", beside(class("spec: {workers: {machinePools: []}}"), pool()),
		"deny* "+atPool+`.class: ClusterClass "std" has no MachinePool class "general", so Cluster API cannot reconcile this Cluster. Add it to the ClusterClass.`),
	Entry("refuses no class", alone(workers("machinePools: [{name: a}]")),
		"deny "+atPool+".class: The worker names no class. Name a worker class of the ClusterClass."),
	Entry("leaves it open without the ClusterClass", alone(deployment()),
		`unchecked spec.topology.workers: ClusterClass "std" is needed to check that the worker classes exist.`),
	Entry("names on a class the Clusters that it would break",
		usedBy(class(), needing("d", "gpu"), needing("c", "gpu"), needing("b", "gpu"), needing("a", "gpu"), needing("e", "general")),
		`deny* spec.workers.machineDeployments: There is no MachineDeployment class "gpu", so Cluster API cannot reconcile `+
			`Clusters "team/a", "team/b", "team/c" and 1 more. Add the worker class, or first move those workers to another.`),
)

var _ = It("caps the worker classes that a class is said to lack", func() {
	in := inClass()
	for i := range 25 {
		in.Clusters = append(in.Clusters, needing("a", fmt.Sprint("class-", i)))
	}
	findings := topology.Rules.Check(in).Findings
	Expect(findings).To(HaveLen(11))
	Expect(findings[0].Problem).To(Equal("Worker classes that Clusters use are missing beyond those listed: 15 more"))
})
