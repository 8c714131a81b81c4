package plan_test

import (
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/internal/impact"
)

func inPlace(group string) []step {
	return []step{
		edit(cluster, group+"/metadata", "{labels: {new: key}, annotations: {new: note}}"),
		edit(cluster, group+"/deletion", "{nodeDrainTimeoutSeconds: 0, nodeDeletionTimeoutSeconds: 7, nodeVolumeDetachTimeoutSeconds: 19}"),
	}
}

func tuned(deployment string) []step {
	return append(inPlace(deployment),
		edit(cluster, deployment+"/minReadySeconds", "5"),
		edit(cluster, deployment+"/rollout/strategy", "{type: RollingUpdate, rollingUpdate: {maxUnavailable: 0, maxSurge: 5}}"),
		edit(cluster, deployment+"/deletion/order", "Newest"),
		edit(cluster, deployment+"/healthCheck/remediation/maxInFlight", "2"))
}

const (
	nothing    = "cp none, web none, jobs none, spot none"
	deferred   = `{topology.cluster.x-k8s.io/defer-upgrade: ""}`
	onDelete   = "{strategy: {type: OnDelete}}"
	lastAutumn = `"2024-10-01T00:00:00Z"`
	lastSpring = `"2024-04-01T00:00:00Z"`
)

var (
	t30, t31 = inPlace(controlPlane), append(tuned(web), tuned(jobs)...)
	t32      = append(inPlace(spot), edit(cluster, spot+"/minReadySeconds", "5"))
	t34      = edit(kubeadm, config+"/verbosity", "4")
	t35      = edit(join, "/spec/template/spec/verbosity", "4")
	upgrade  = edit(cluster, "/spec/topology/version", "v1.34.0")
)

func steps(all ...step) []step { return all }

var _ = DescribeTable("the plan for a topology",
	func(change []step, want string) { Expect(effects(rows(change...))).To(Equal(want)) },

	Entry("T30: control plane metadata and timeouts", t30, "cp in-place, web none, jobs none, spot none"),
	Entry("T31: deployment metadata, timeouts and strategy", t31, "cp none, web in-place, jobs in-place, spot none"),
	Entry("T32: pool metadata and timeouts", t32, "cp none, web none, jobs none, spot in-place"),
	Entry("T33: all three replace nothing", slices.Concat(t30, t31, t32), "cp in-place, web in-place, jobs in-place, spot in-place"),
	Entry("T34: the control plane's config", steps(t34), "cp rollout 3, web none, jobs none, spot none"),
	Entry("T35: the workers' config", steps(t35), "cp none, web rollout 2, jobs rollout 1, spot in-place"),
	Entry("T36: both replace every Machine", steps(t34, t35), "cp rollout 3, web rollout 2, jobs rollout 1, spot in-place"),
	Entry("T37: rollout.after on the objects themselves", steps(
		edit("KubeadmControlPlane/shop-cp", "/spec/rollout/after", lastAutumn),
		edit("MachineDeployment/shop-web", "/spec", "{rollout: {after: "+lastAutumn+"}}"),
		edit("MachineDeployment/shop-jobs", "/spec/rollout/after", lastAutumn),
	), "cp rollout 3, web rollout 2, jobs rollout 1, spot none"),

	Entry("rollout.after goes by a control plane machine's age, and a worker's set's",
		steps(edit(cluster, controlPlane+"/rollout/after", lastSpring), edit(cluster, web+"/rollout/after", lastSpring)),
		"cp rollout 2, web rollout 2, jobs none, spot none"),
	Entry("rollout.after in the future", steps(edit(cluster, web+"/rollout/after", `"2999-01-01T00:00:00Z"`)), "cp none, web in-place, jobs none, spot none"),
	Entry("certificates that expire within rollout.before", steps(
		given("Machine/cp-1", "/status/certificatesExpiryDate", lastAutumn),
		edit(kubeadm, "/spec/template/spec/rollout/before/certificatesExpiryDays", "30"),
	), "cp rollout 1, web none, jobs none, spot none"),

	Entry("an upgrade", steps(upgrade), "cp rollout 3, web rollout 2, jobs rollout 1, spot rollout 4"),
	Entry("a version without its v", steps(edit(cluster, "/spec/topology/version", "1.33.1")), nothing),
	Entry("a deferred worker gets no change at all", steps(upgrade, edit(cluster, web+"/metadata/annotations", deferred), edit(cluster, web+"/replicas", "9")),
		"cp rollout 3, web none, jobs rollout 1, spot rollout 4"),
	Entry("a held sequence", steps(upgrade, edit(cluster, web+"/metadata/annotations", `{topology.cluster.x-k8s.io/hold-upgrade-sequence: ""}`)),
		"cp rollout 3, web none, jobs none, spot rollout 4"),
	Entry("the end of a deferral", steps(
		given("MachineDeployment/shop-web", "/spec/template/spec/version", "v1.32.0"),
		given(cluster, web+"/metadata/annotations", deferred), edit(cluster, web+"/metadata", ""),
	), "cp none, web rollout 2, jobs none, spot none"),

	Entry("kubeadm ignores dns", steps(edit(kubeadm, config+"/clusterConfiguration/dns/imageTag", "v2")), "cp in-place, web none, jobs none, spot none"),
	Entry("the first machine outlives a change to joining", steps(edit(kubeadm, config+"/joinConfiguration/skipPhases", "[preflight]")),
		"cp rollout 2, web none, jobs none, spot none"),
	Entry("and one to initialising, while it matches the others", steps(edit(kubeadm, config+"/initConfiguration/skipPhases", "[preflight]")),
		"cp in-place, web none, jobs none, spot none"),
	Entry("a control plane field that nodegate does not know", steps(edit(kubeadm, config+"/newer", "true")), "cp unknown/3, web none, jobs none, spot none"),
	Entry("the control plane's machine template", steps(edit("GenericInfrastructureMachineTemplate/control", "/spec/template/spec/size", "huge")),
		"cp rollout 3, web none, jobs none, spot none"),
	Entry("a pool's infrastructure", steps(edit("GenericInfrastructureMachinePoolTemplate/spot", "/spec/template/spec/size", "huge")),
		"cp none, web none, jobs none, spot unknown/4"),

	Entry("a label inside a template", steps(edit(worker, "/spec/template/metadata/labels/a", "b")), "cp none, web rollout 2, jobs rollout 1, spot none"),
	Entry("a label on a template", steps(edit(worker, "/metadata/labels/a", "b")), nothing),
	Entry("empty metadata inside a template", steps(edit(worker, "/spec/template/metadata/labels", "{}")), nothing),
	Entry("a manifest that lacks the provider's default", steps(edit(worker, "/spec/template/spec/providerDefault", "")), nothing),
	Entry("a manifest without a namespace", steps(t34, edit(kubeadm, "/metadata/namespace", "")), "cp rollout 3, web none, jobs none, spot none"),
	Entry("a variable for one worker", steps(edit(cluster, jobs+"/variables/overrides", "[{name: image, value: edge}]")), "cp none, web none, jobs rollout 1, spot none"),
	Entry("a variable left to its default", steps(edit(cluster, "/spec/topology/variables", "")), nothing),
	Entry("a new default, which the Cluster has stored the old one of", steps(edit(class, "/spec/variables/0/schema/openAPIV3Schema/default", "edge")), nothing),
	Entry("a failure domain", steps(edit(cluster, web+"/failureDomain", "b")), "cp none, web rollout 2, jobs none, spot none"),
	Entry("the default strategy, spelt out", steps(edit(cluster, web+"/rollout/strategy/type", "RollingUpdate")), nothing),
	Entry("OnDelete", steps(given(cluster, web+"/rollout", onDelete), t35), "cp none, web in-place, jobs rollout 1, spot in-place"),
	Entry("a far rollout.after that discards OnDelete", steps(
		given(class, "/spec/workers/machineDeployments/0/rollout", onDelete),
		given("Machine/web-0", "/status/conditions", `[{type: UpToDate, status: "False"}]`),
		edit(cluster, web+"/rollout/after", `"2999-01-01T00:00:00Z"`),
	), "cp none, web rollout 1, jobs none, spot none"),

	Entry("replicas", steps(edit(cluster, controlPlane+"/replicas", "5"), edit(cluster, spot+"/replicas", "0")), "cp scale, web none, jobs none, spot scale"),
	Entry("replicas left out, which means one", steps(edit(cluster, web+"/replicas", ""), edit(cluster, jobs+"/replicas", "")), "cp none, web scale, jobs none, spot none"),
	Entry("replicas handed to the autoscaler", steps(edit(cluster, web+"/replicas", ""), edit(cluster, web+"/metadata/annotations",
		`{cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "1", cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "5"}`)),
		"cp none, web in-place, jobs none, spot none"),
	Entry("a renamed worker", steps(edit(cluster, web+"/name", "front")), "cp none, web scale, jobs none, spot none, front scale"),
)

var _ = Describe("the words of a plan", func() {
	It("names the fields responsible, and no value", func() {
		changes := rows(t34, edit(cluster, "/spec/topology/variables/0/value", "s3cret"))
		Expect(changes[0].Because).To(ConsistOf("spec.kubeadmConfigSpec.verbosity"))
		Expect(changes[1].Because).To(ConsistOf("GenericInfrastructureMachineTemplate spec.template.spec.image"))
		Expect(impact.TopologyWarnings(changes)).To(ConsistOf("this change replaces 6 machines in 1 Cluster, because " +
			"GenericInfrastructureMachineTemplate spec.template.spec.image, spec.kubeadmConfigSpec.verbosity changed (nodegate)"))
	})

	It("T30: shows that the old keys go", func() {
		Expect(rows(t30...)[0].Because).To(ContainElements("metadata.labels[old]", "metadata.labels[new]"))
	})

	It("warns of the machines that go with a worker", func() {
		Expect(impact.TopologyWarnings(rows(edit(cluster, web, "")))).
			To(ConsistOf("this change removes workers, which deletes 2 machines in 1 Cluster at once (nodegate)"))
	})

	It("notes a label that a patch makes invalid", func() {
		report, err := planned(edit(class, imagePatch, `{op: add, path: /spec/template/metadata, valueFrom: {template: "labels: {image: {{ .image }} s3cret}"}}`))
		Expect(err).NotTo(HaveOccurred())
		Expect(report.Notes).To(ConsistOf(And(ContainSubstring(`an invalid label "image"`), Not(ContainSubstring("s3cret")))))
	})
})
