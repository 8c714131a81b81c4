package nodeclass_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/controllers/nodeclass"
	"github.com/nodegate/nodegate/internal/cloud"
	"github.com/nodegate/nodegate/test/awssim"
)

var _ = Describe("Deprecation", func() {
	created := time.Date(2021, time.August, 31, 0, 12, 42, 0, time.UTC)
	tagged := tags{"foo": "bar"}
	arm, amd := "ami-id-456"+arch("arm64"), "ami-id-789"+arch("amd64")

	BeforeEach(func() {
		aws.PutImage(
			awssim.Image{ID: "ami-id-789", Name: "test-ami-3", Created: created, Deprecates: epoch.Add(30 * time.Minute), Tags: tagged},
			awssim.Image{ID: "ami-id-456", Name: "test-ami-2", Created: created, Architecture: "arm64", Tags: tagged},
		)
	})

	It("A9 marks an image when its time passes, with no AWS call", func() {
		startManager(func(opts *nodeclass.Options) { opts.Cloud = cloud.New(cloud.Options{Clock: clock, Refresh: time.Hour}) })
		class := launchClass(baseSpec())
		Eventually(statusOf(class)).Should(And(beReady(), listAMIs(HaveExactElements(arm, amd)), HaveField("Deprecates", "2026-03-02")))

		aws.ResetCalls()
		clock.Step(40 * time.Minute)
		const message = `Deprecated, though nodes still launch: ami-id-789 ("test-ami-3")`
		Eventually(statusOf(class)).Should(And(beReady(), listAMIs(HaveExactElements(arm, amd+" deprecated")),
			have("AMIsDeprecated=True AMIsDeprecated", Equal(message))))
		Eventually(eventsOf(class)).Should(ContainElement("Warning AMIsDeprecated: " + message))
		Expect(aws.CallCounts()).To(BeEmpty())
	})

	It("A10 clears when a live image takes the deprecated one's place", func() {
		clock.Step(40 * time.Minute)
		startManager()
		class := launchClass(baseSpec())
		Eventually(statusOf(class)).Should(And(listAMIs(HaveExactElements(arm, amd+" deprecated")), have("AMIsDeprecated=True AMIsDeprecated")))

		aws.RemoveImage("ami-id-789")
		aws.PutImage(awssim.Image{ID: "ami-id-123", Name: "test-ami-4", Created: created, Deprecates: epoch.Add(70 * time.Minute), Tags: tagged})
		recheck(class, "1")
		Eventually(statusOf(class)).Should(And(beReady(),
			listAMIs(HaveExactElements("ami-id-123"+arch("amd64"), arm)), have("AMIsDeprecated=False DeprecationApproaching")))
		Eventually(eventsOf(class)).Should(ContainElement(HavePrefix("Warning DeprecationApproaching: To be deprecated: ami-id-123")))
	})

	It("says so when the deprecated image is gone", func() {
		clock.Step(40 * time.Minute)
		startManager()
		class := launchClass(baseSpec())
		Eventually(statusOf(class)).Should(have("AMIsDeprecated=True AMIsDeprecated"))
		aws.RemoveImage("ami-id-789")
		clock.Step(time.Minute)
		Eventually(eventsOf(class)).Should(ContainElement("Normal NotDeprecated: No selected AMI is deprecated any more"))
	})

	It("prefers an older live image to a newer deprecated one", func() {
		aws.PutImage(awssim.Image{ID: "ami-older", Name: "older", Created: created.Add(-time.Hour), Tags: tagged})
		clock.Step(40 * time.Minute)
		startManager()
		Eventually(statusOf(launchClass(baseSpec()))).Should(listAMIs(HaveExactElements(arm, "ami-older"+arch("amd64"))))
	})

	It("stays ready, and warns, when an id or an alias gives only deprecated images", func() {
		release := al2023("v20240101")
		release.Deprecates = epoch.Add(-time.Hour)
		id := publish(release)[0].ID
		startManager()
		for _, s := range []spec{selecting(amiTerm{ID: &id}), aliased("al2023@v20240101")} {
			class := ec2NodeClass(s)
			Eventually(statusOf(class)).Should(And(beReady(), listAMIs(HaveEach(HaveSuffix(" deprecated"))), have("AMIsDeprecated=True AMIsDeprecated")))
			Eventually(eventsOf(class)).Should(ContainElement(And(HavePrefix("Warning AMIsDeprecated: "), ContainSubstring(id))))
		}
	})
})
