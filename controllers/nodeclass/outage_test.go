package nodeclass_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/test/awssim"
)

var _ = Describe("When AWS fails", func() {
	BeforeEach(func() { publish(al2023("v20260101")) })

	DescribeTable("a new class is Unknown, with the cause in a condition and an Event",
		func(kind awssim.FaultKind, reason, message string) {
			aws.Inject(awssim.Fault{Kind: kind})
			startManager()
			class := launchClass(aliased("al2023@latest"))
			Eventually(statusOf(class)).Should(And(HaveField("Reason", reason), have("Ready=Unknown ReconcilingDependents"),
				have("SubnetsReady=Unknown "+reason, HavePrefix(message)),
				have("Synced=False "+reason, Not(Or(ContainSubstring(awssim.RequestID), ContainSubstring(awssim.EncodedDenial))))))
			Eventually(eventsOf(class)).Should(ConsistOf(HavePrefix("Warning " + reason + ": AMIsReady is Unknown: ssm:GetParameters")))
		},
		Entry("server errors", awssim.ServerError, "AWSError", "ec2:DescribeSubnets failed"),
		Entry("throttling", awssim.Throttle, "Throttled", "ec2:DescribeSubnets was throttled (RequestLimitExceeded)"),
		Entry("denials", awssim.Denied, "AccessDenied", "ec2:DescribeSubnets was denied (UnauthorizedOperation)"),
		Entry("rejected credentials", awssim.BadCredentials, "NoCredentials", "ec2:DescribeSubnets failed (AuthFailure): AWS rejected the credentials"),
	)

	It("says that there are no credentials, and still audits the spec", func() {
		GinkgoT().Setenv("AWS_ACCESS_KEY_ID", "")
		GinkgoT().Setenv("AWS_SECRET_ACCESS_KEY", "")
		startManager()
		Eventually(statusOf(launchClass(aliased("al2023@latest")))).Should(And(
			have("AMIsReady=Unknown NoCredentials", HaveSuffix("no AWS credentials were found; use EKS Pod Identity, IRSA or the AWS_* variables")),
			HaveField("Reason", "NoCredentials"), HaveField("Findings", ContainElement(HaveField("Rule", "ami.floating")))))
		Expect(aws.TotalCalls()).To(BeZero())
	})

	It("keeps the last answer for 15 minutes, across a restart, and catches up afterwards", func() {
		stop := startManager()
		class := launchClass(aliased("al2023@latest"))
		Eventually(statusOf(class)).Should(beReady())

		heal := aws.Inject(awssim.Fault{})
		aws.RemoveSubnet(account.Subnets[0].ID)
		clock.Step(time.Minute)
		whole := And(listAMIs(HaveLen(5)), HaveField("Subnets", HaveLen(3)))
		Eventually(statusOf(class)).Should(And(have("Synced=False AWSError"), beReady(), whole))
		Eventually(eventsOf(class)).Should(ContainElement(HavePrefix("Warning AWSError: Status may be out of date: ")))

		stop()
		clock.Step(15*time.Minute - time.Second)
		startManager()
		recheck(class, "after the restart")
		Eventually(statusOf(class)).Should(And(HaveField("RecheckDigest", Not(BeEmpty())), beReady(), whole))

		clock.Step(time.Second)
		Eventually(statusOf(class)).Should(And(have("Ready=Unknown ReconcilingDependents"), whole,
			have("AMIsReady=Unknown AWSError", HavePrefix("No answer since 2026-03-02T12:01:00Z: "))))

		heal()
		clock.Step(10 * time.Second)
		Eventually(statusOf(class)).Should(And(beReady(), have("Synced=True Synced"), HaveField("Subnets", HaveLen(2))))
	})

	It("never shortens the AMI list when SSM throttles one of an alias's parameters", func() {
		startManager()
		established := launchClass(aliased("al2023@latest"))
		Eventually(statusOf(established)).Should(beReady())

		heal := aws.Inject(awssim.Fault{Kind: awssim.Throttle, Mentioning: p1})
		clock.Step(time.Minute)
		Eventually(statusOf(established)).Should(And(have("Synced=False Throttled"), beReady(), listAMIs(HaveLen(5))))
		added := launchClass(aliased("al2023@latest"))
		Eventually(statusOf(added)).Should(And(have("AMIsReady=Unknown Throttled"), listAMIs(BeEmpty())))

		heal()
		clock.Step(10 * time.Second)
		Eventually(statusOf(added)).Should(And(beReady(), listAMIs(HaveLen(5))))
		Eventually(eventsOf(established)).Should(ContainElement("Normal Synced: AWS is answering again"))
	})

	It("does not pass off the last answer as that of an edited selector", func() {
		startManager()
		class := launchClass(aliased("al2023@latest"))
		Eventually(statusOf(class)).Should(beReady())
		aws.Inject(awssim.Fault{})
		edit(class, func() { class.Spec.AMISelectorTerms[0].Alias = new("al2023@v20260101") })
		Eventually(statusOf(class)).Should(And(have("AMIsReady=Unknown AWSError"), listAMIs(BeEmpty()), have("SubnetsReady=True SubnetsReady")))
	})

	It("does not let one class's hanging lookup delay another", func() {
		aws.Inject(awssim.Fault{Kind: awssim.Hang, Mentioning: "/stuck"})
		startManager()
		stuck := launchClass(selecting(amiTerm{SSMParameter: new("/stuck")}))
		Eventually(aws.Calls).WithArguments("GetParameters").Should(Equal(1))
		Eventually(statusOf(launchClass(aliased("al2023@latest")))).Should(beReady())
		Expect(statusOf(stuck)()).To(HaveField("Conditions", BeEmpty()))
	})
})
