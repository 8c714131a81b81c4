package nodeclass_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/nodegate/nodegate/test/awssim"
)

var _ = Describe("AMIs", func() {
	BeforeEach(func() {
		putImages()
		startManager()
	})

	DescribeTable("by alias, for both kinds",
		func(alias string, parameters imageNames, want ...string) {
			putParameters(parameters)
			resolved := And(have("AMIsReady=True AMIsReady"), listAMIs(ConsistOf(want)), HaveField("AMICount", BeEquivalentTo(len(want))))
			Eventually(statusOf(launchClass(aliased(alias)))).Should(resolved)
			Eventually(statusOf(ec2NodeClass(aliased(alias)))).Should(resolved)
		},
		Entry("A1 AL2023", "al2023@latest",
			imageNames{p1: "amd64-standard", p2: "amd64-nvidia", p3: "amd64-neuron", p4: "arm64-standard", p5: "arm64-nvidia"},
			"ami-amd64-standard"+std("amd64"), "ami-amd64-nvidia"+gpu("amd64"), "ami-amd64-neuron"+neuron,
			"ami-arm64-standard"+std("arm64"), "ami-arm64-nvidia"+gpu("arm64")),
		Entry("A2 AL2", "al2@latest", imageNames{p6: "amd64-standard", p7: "amd64-nvidia", p8: "arm64-standard"},
			"ami-amd64-standard"+std("amd64"), "ami-amd64-nvidia"+gpu("amd64"), "ami-amd64-nvidia"+neuron, "ami-arm64-standard"+std("arm64")),
		Entry("A3 Bottlerocket", "bottlerocket@latest",
			imageNames{p9: "amd64-standard", p10: "arm64-standard", p11: "amd64-nvidia", p12: "arm64-nvidia"},
			"ami-amd64-standard"+std("amd64"), "ami-amd64-standard"+neuron, "ami-arm64-standard"+std("arm64"),
			"ami-amd64-nvidia"+gpu("amd64"), "ami-arm64-nvidia"+gpu("arm64")),
		Entry("A4 Windows 2019", "windows2019@latest", imageNames{p13: "amd64-standard"}, "ami-amd64-standard"+win("10.0.17763")),
		Entry("A5 Windows 2022", "windows2022@latest", imageNames{p14: "amd64-standard"}, "ami-amd64-standard"+win("10.0.20348")),
		Entry("A6 Bottlerocket without its NVIDIA variants", "bottlerocket@latest", imageNames{p9: "amd64-standard", p10: "arm64-standard"},
			"ami-amd64-standard"+std("amd64"), "ami-amd64-standard"+neuron, "ami-arm64-standard"+std("arm64")),
	)

	It("A7 takes the newest image that a tag matches", func() {
		class := launchClass(selecting(amiTerm{Tags: tags{"Name": "amd64-standard"}}))
		Eventually(statusOf(class)).Should(And(have("AMIsReady=True AMIsReady"),
			listAMIs(ConsistOf("ami-amd64-standard-new"+arch("amd64"))), HaveField("AMIs", ConsistOf(HaveField("Name", "amd64-standard-new")))))
	})

	It("A8 returns an error, and shows it, when the first lookup fails", func() {
		heal := aws.Inject(awssim.Fault{Action: "DescribeImages"})
		class := launchClass(baseSpec())
		Eventually(statusOf(class)).Should(And(
			have("AMIsReady=Unknown AWSError", HavePrefix("ec2:DescribeImages failed")),
			have("SubnetsReady=True SubnetsReady"), have("Synced=False AWSError"), have("Ready=Unknown ReconcilingDependents")))
		Eventually(reconcileErrors).Should(ContainElement(ContainSubstring("ec2:DescribeImages failed")))

		heal()
		clock.Step(10 * time.Second)
		Eventually(statusOf(class)).Should(And(beReady(), have("Synced=True Synced")))
		Eventually(eventsOf(class)).Should(ContainElement("Normal Ready: Everything that the class selects was found"))
	})

	It("joins terms by id, name and parameter, and names those that match nothing", func() {
		aws.PutParameter(awssim.Parameter{Name: "/golden/arm", Value: "ami-arm64-standard"})
		class := launchClass(selecting(amiTerm{ID: new("ami-amd64-neuron")}, amiTerm{Name: new("amd64-st*-new")},
			amiTerm{SSMParameter: new("/golden/arm")}, amiTerm{SSMParameter: new("/golden/gone")}))
		Eventually(statusOf(class)).Should(And(
			have("AMIsReady=True AMIsReady", Equal(`spec.amiSelectorTerms[3] (ssmParameter "/golden/gone") names a parameter that does not exist`)),
			listAMIs(HaveExactElements("ami-amd64-standard-new"+arch("amd64"), "ami-arm64-standard"+arch("arm64")))))
	})

	DescribeTable("is False when nothing matches",
		func(term amiTerm, message string) {
			aws.PutImage(awssim.Image{Name: "strangers", OwnerID: "999999999999"})
			aws.PutParameter(awssim.Parameter{Name: "/db/password", Value: "hunter2"})
			class := launchClass(selecting(term))
			Eventually(statusOf(class)).Should(And(
				have("AMIsReady=False AMINotFound", Equal("AMISelector did not match any AMIs: spec.amiSelectorTerms[0] "+message)),
				have("Ready=False UnhealthyDependents"), HaveField("Reason", "AMINotFound")))
			Eventually(eventsOf(class)).Should(ConsistOf(And(HavePrefix("Warning AMINotFound: "), HaveSuffix(message))))
		},
		Entry("tags", amiTerm{Tags: tags{"team": "none"}}, `(tags "team"="none") matches no available x86_64 or arm64 image`),
		Entry("another account's name", amiTerm{Name: new("strangers")},
			`(name "strangers", owner self or amazon) matches no available x86_64 or arm64 image`),
		Entry("a parameter that holds a secret", amiTerm{SSMParameter: new("/db/password")},
			`(ssmParameter "/db/password") names a parameter that holds no AMI id`),
		Entry("an alias", amiTerm{Alias: new("al2023@latest")},
			`(alias "al2023@latest") has no release for Kubernetes 1.32 in this region: SSM has no parameter "`+p1+`", nor one for another variant`),
	)

	It("drops the old AMIs when a ready class is edited to an alias with no release", func() {
		publish(al2023("v20260101"))
		class := launchClass(aliased("al2023@v20260101"))
		Eventually(statusOf(class)).Should(beReady())
		edit(class, func() { class.Spec.AMISelectorTerms[0].Alias = new("al2023@v20260102") })
		Eventually(statusOf(class)).Should(And(have("AMIsReady=False AMINotFound"), listAMIs(BeEmpty()),
			HaveField("Conditions", HaveEach(HaveField("ObservedGeneration", int64(2))))))
	})

	It("shows a newer image after one refresh, by tag and by @latest", func() {
		publish(al2023("v20260101"))
		byTag, byAlias := launchClass(selecting(amiTerm{Tags: tags{"Name": "amd64-standard"}})), launchClass(aliased("al2023@latest"))
		Eventually(statusOf(byTag)).Should(beReady())
		Eventually(statusOf(byAlias)).Should(beReady())

		aws.PutImage(awssim.Image{ID: "ami-next", Name: "next", Created: epoch.Add(time.Hour), Tags: tags{"Name": "amd64-standard"}})
		next := publish(al2023("v20260301"))
		clock.Step(time.Minute)
		Eventually(statusOf(byTag)).Should(listAMIs(ConsistOf("ami-next" + arch("amd64"))))
		Eventually(statusOf(byAlias)).Should(listAMIs(ContainElement(next[0].ID + std("amd64"))))
	})

	It("follows a cluster upgrade, unless the class names its own version", func() {
		putParameters(imageNames{p6: "amd64-standard"})
		follows, fixed := launchClass(aliased("al2@latest")), launchClass(aliased("al2@latest"))
		edit(fixed, func() { fixed.Spec.KubernetesVersion = "1.32" })
		Eventually(statusOf(follows)).Should(beReady())

		kubernetes.Store(version.MajorMinor(1, 33))
		Eventually(statusOf(follows)).Should(And(HaveField("KubernetesVersion", "1.33"),
			have("AMIsReady=False UnsupportedAlias", Equal(`spec.amiSelectorTerms[0] (alias "al2@latest") has no AMIs for Kubernetes 1.33`))))
		recheck(fixed, "after the upgrade")
		Eventually(statusOf(fixed)).Should(And(beReady(), HaveField("KubernetesVersion", "1.32"), HaveField("RecheckDigest", Not(BeEmpty()))))
	})
})
