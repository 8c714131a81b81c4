package nodeclass_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/controllers/nodeclass"
	"github.com/nodegate/nodegate/internal/cloud"
	"github.com/nodegate/nodegate/test/awssim"
)

var _ = Describe("AMI age", func() {
	const day = 24 * time.Hour
	following := func() spec { return selecting(amiTerm{SSMParameter: new("/node")}) }
	release := func(name string, age time.Duration) {
		aws.PutImage(awssim.Image{ID: "ami-" + name, Name: name, Created: clock.Now().Add(-age)})
		putParameters(imageNames{"/node": name})
	}
	selectAndHold := func(selected string, held ...string) OmegaMatcher {
		ids := []OmegaMatcher{}
		for _, name := range held {
			ids = append(ids, HaveField("AMI.ID", "ami-"+name))
		}
		return And(beReady(), HaveField("AMIs", HaveExactElements(HaveField("ID", "ami-"+selected))), HaveField("HeldAMIs", HaveExactElements(ids)))
	}
	warn := func(rule string) OmegaMatcher {
		return HaveField("Audit.Findings", ContainElement(And(HaveField("Rule", rule), HaveField("Severity", "warn"))))
	}

	BeforeEach(func() {
		policy := &v1alpha1.NodePolicy{ObjectMeta: metav1.ObjectMeta{Name: "soak"}}
		policy.Spec.AMIs = v1alpha1.AMIPolicy{MinAgeDays: 7, MaxAgeDays: 30}
		Expect(cluster.Client.Create(ctx, policy)).To(Succeed())
		Eventually(listed).WithArguments(&v1alpha1.NodePolicyList{}).Should(Equal(1))
	})

	It("lets each release through in its turn, though they come faster than they age", func() {
		release("v1", 10*day)
		startManager()
		class := launchClass(following())
		Eventually(statusOf(class)).Should(selectAndHold("v1"))

		release("v2", 0)
		clock.Step(4 * day)
		Eventually(statusOf(class)).Should(selectAndHold("v1", "v2"))
		release("v3", 0)
		clock.Step(day)
		Eventually(statusOf(class)).Should(selectAndHold("v1", "v3", "v2"))
		clock.Step(2 * day)
		Eventually(statusOf(class)).Should(selectAndHold("v2", "v3"))

		By("forgetting a release that is withdrawn")
		putParameters(imageNames{"/node": "v2"})
		clock.Step(7 * day)
		Eventually(statusOf(class)).Should(selectAndHold("v2"))
	})

	It("leaves a new LaunchClass waiting, only reports an EC2NodeClass, and needs no AWS call to move on", func() {
		release("v1", day)
		startManager(func(opts *nodeclass.Options) { opts.Cloud = cloud.New(cloud.Options{Clock: clock, Refresh: 100 * day}) })
		held, reported := launchClass(following()), ec2NodeClass(following())
		Eventually(statusOf(held)).Should(have("AMIsReady=False AMITooNew", ContainSubstring(`ami-v1 ("v1") is held until 2026-03-08T12:00:00Z`)))
		Eventually(statusOf(reported)).Should(And(selectAndHold("v1"), warn("policy.ami-min-age")))

		aws.ResetCalls()
		clock.Step(6 * day)
		Eventually(statusOf(held)).Should(selectAndHold("v1"))
		Eventually(statusOf(reported)).ShouldNot(warn("policy.ami-min-age"))
		clock.Step(23 * day)
		Eventually(statusOf(reported)).Should(And(beReady(), warn("policy.ami-max-age")))
		Expect(aws.CallCounts()).To(BeEmpty())
	})
})
