package plan_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

const allUnknown = "cp unknown/3, web unknown/2, jobs unknown/1, spot unknown/4"

func patchTemplate(text string) step {
	return edit(class, imagePatch+"/valueFrom/template", "'"+text+"'")
}

var external = given(class, "/spec/patches/0", "{name: vendor, external: {generatePatchesExtension: generate}}")

var _ = DescribeTable("what a plan cannot know",
	func(change []step, want, reason string) {
		changes := rows(change...)
		Expect(effects(changes)).To(Equal(want))
		Expect(changes).To(ContainElement(HaveField("Notes", ContainElement(ContainSubstring(reason)))))
		Expect(fmt.Sprint(changes)).NotTo(ContainSubstring("s3cret"))
	},
	Entry("a paused Cluster", steps(given(cluster, "/spec/paused", "true"), t35), allUnknown, "The Cluster is paused"),
	Entry("a resumed Cluster", steps(given(cluster, "/spec/paused", "true"), edit(cluster, "/spec/paused", "false")), allUnknown, "while it was paused"),
	Entry("a deleting Cluster", steps(given(cluster, "/metadata/deletionTimestamp", lastSpring), t35), allUnknown, "being deleted"),
	Entry("a paused worker", steps(given("MachineDeployment/shop-web", "/spec/paused", "true"), t35), "cp none, web unknown/2, jobs rollout 1, spot in-place", "It is paused"),
	Entry("a class that is gone", steps(lacking(class), t35), allUnknown, `ClusterClass "team/std" was not found`),
	Entry("a class at an API version that would be misread", steps(given(class, "/apiVersion", "cluster.x-k8s.io/v1beta1"), t35), allUnknown, "Dump it at v1beta2"),
	Entry("a template at another than the class names", steps(given(worker, "/apiVersion", "infrastructure.cluster.x-k8s.io/v1beta1"), t35), allUnknown, "Dump it at v1beta2"),
	Entry("a deployment at another", steps(given("MachineDeployment/shop-web", "/apiVersion", "cluster.x-k8s.io/v1beta1"), t35), "cp none, web unknown/2, jobs unknown/1, spot in-place", "Dump it at v1beta2"),
	Entry("a template that is missing", steps(lacking(worker), upgrade), allUnknown, `template "GenericInfrastructureMachineTemplate/worker" does not exist`),
	Entry("a dump without a deployment", steps(lacking("MachineDeployment/shop-web"), t35), "cp none, web unknown/2, jobs rollout 1, spot in-place", `worker "web" was not found`),
	Entry("a dump without the control plane", steps(lacking("KubeadmControlPlane/shop-cp"), t34), "cp unknown/3, web none, jobs none, spot none", `"shop-cp" was not found`),
	Entry("a dump without Machines", steps(lacking("Machine/web-0", "Machine/web-1"), t35), "cp none, web rollout 2, jobs rollout 1, spot in-place", "the count is from its replicas"),
	Entry("a dump without ages", steps(lacking("MachineSet/web"), edit(cluster, web+"/rollout/after", lastSpring)), "cp none, web unknown/2, jobs none, spot none", "MachineSet was not found"),
	Entry("a dump without the Cluster", steps(upgrade, lacking(cluster)), "shop unknown", "no such object"),
	Entry("a direct edit", steps(edit("MachineDeployment/shop-web", "/spec/replicas", "7")), allUnknown, "belongs to the topology"),
	Entry("an external patch", steps(external, t35), allUnknown, `Patch "vendor" is external`),
	Entry("a variable of the wrong type", steps(edit(cluster, "/spec/topology/variables/0/value", "{s3cret: 1}")), allUnknown, `"spec.topology.variables[image]" does not fit its class`),
	Entry("an unknown worker class", steps(edit(cluster, web+"/class", "other")), allUnknown, "does not fit its class"),
	Entry("a patch that fails", steps(patchTemplate(`{{ fail "s3cret" }}`)), allUnknown, `Patch "image" fails`),
	Entry("a patch that loops", steps(patchTemplate("{{ range 1000000000000 }}{{ end }}")), allUnknown, "took over 5s"),
	Entry("a patch that allocates", steps(patchTemplate(`{{ repeat 600000000 "x" }}`)), allUnknown, "took over 256 MiB"),
)

var _ = Describe("a plan", func() {
	It("knows that applying the same again changes nothing, even with an external patch", func() {
		Expect(effects(rows(external, edit(cluster, "/spec/topology/version", "v1.33.1")))).To(Equal(nothing))
	})

	It("refuses an API version that it would misread", func() {
		_, err := planned(given(cluster, "/apiVersion", "cluster.x-k8s.io/v1beta1"), t35)
		Expect(err).To(MatchError(And(HavePrefix("listing the Clusters"), HaveSuffix("the dump has another API version. Dump it at v1beta2"))))
	})
})
