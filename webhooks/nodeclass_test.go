package webhooks

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = DescribeTableSubtree("admission of a node class", func(kind string) {
	It("admits a good one without a word", func() {
		Expect(apply(nodeClass{kind: kind, name: "good"}.String(), dryRun)).To(beAdmittedSilently())
	})

	It("lists every fault at once, as field errors", func() {
		class := nodeClass{kind: kind, name: "bad", alias: "al2@v20250915", spec: `tags: {"aws:team": web}`}
		Expect(apply(class.String())).To(beRefused(
			`The `+kind+` "bad" is invalid:`,
			"* spec.tags[aws:team]: Forbidden: ", "(nodegate tags.reserved-prefix)",
			"* spec.amiSelectorTerms[0].alias: Forbidden: ", "Kubernetes 1.34", "(nodegate ami.family-unsupported)"))
	})

	It("warns of a floating alias", func() {
		Expect(apply(nodeClass{kind: kind, name: "floating", alias: "al2023@latest"}.String(), dryRun)).
			To(beAdmitted("Warning: spec.amiSelectorTerms[0].alias: "))
	})

	It("lets a restored bad object be edited and mended, but not made worse", func() {
		class := nodeClass{kind: kind, name: "restored", metadata: "labels: {velero.io/restore-name: nightly}", spec: `tags: {"aws:team": web}`}
		Expect(apply(class.String())).To(beAdmitted("Warning: spec.tags[aws:team]: "))
		object := kind + "/restored"

		Expect(patch(object, `{"spec":{"tags":{"owner":"web"}}}`)).To(beAdmitted("Warning: spec.tags[aws:team]: "))
		Expect(patch(object, `{"spec":{"tags":{"aws:cost":"1"}}}`)).To(beRefused("spec.tags[aws:cost]: Forbidden"))
		Expect(patch(object, `{"spec":{"tags":{"aws:team":null}}}`)).To(beAdmittedSilently())
		Expect(patch(object, `{"spec":{"tags":{"aws:team":"web"}}}`)).To(beRefused("spec.tags[aws:team]: Forbidden"))
	})
},
	Entry("EC2NodeClass", "EC2NodeClass"),
	Entry("LaunchClass", "LaunchClass"),
)

var _ = Describe("defaulting", func() {
	It("gives a LaunchClass Karpenter's defaults once, and keeps what it set", func() {
		manifest := nodeClass{kind: "LaunchClass", name: "defaulted", spec: "metadataOptions: {httpPutResponseHopLimit: 2}"}.String()
		const show = "-o=jsonpath={.metadata.generation} {.spec.metadataOptions}"
		const want = `1 {"httpEndpoint":"enabled","httpProtocolIPv6":"disabled","httpPutResponseHopLimit":2,"httpTokens":"required"}`
		Expect(apply(manifest, "--server-side", show)).To(beAdmitted(want))
		Expect(apply(manifest, "--server-side", show)).To(beAdmitted(want))
	})

	It("judges a LaunchClass by its own Kubernetes version", func() {
		class := nodeClass{kind: "LaunchClass", name: "older", alias: "al2@v20250915", spec: `kubernetesVersion: "1.32"`}
		Expect(apply(class.String(), dryRun)).To(beAdmitted())
	})

	It("refuses an EC2NodeClass with no spec, which its CRD admits", func() {
		Expect(apply("apiVersion: karpenter.k8s.aws/v1\nkind: EC2NodeClass\nmetadata: {name: empty}")).To(beRefused("(nodegate "))
	})
})
