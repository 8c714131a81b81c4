package nodeclass_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/controllers/nodeclass"
	"github.com/nodegate/nodegate/internal/karpenter"
	"github.com/nodegate/nodegate/test/awssim"
)

const (
	validated  = "ValidationSucceeded=True ValidationSucceeded"
	oneVerdict = `nodegate_launch_check_verdicts{kind="EC2NodeClass"} 1`
	noVerdict  = `nodegate_launch_check_verdicts{kind="EC2NodeClass"} 0`
)

func withLaunchCheck(opts *nodeclass.Options) { opts.LaunchCheck = true }

func dryRuns() []awssim.Request {
	return aws.Requests("CreateLaunchTemplate", "CreateFleet", "RunInstances")
}

// launchable creates a class for which Karpenter has made a launch template.
func launchable(name string) *karpenter.EC2NodeClass {
	GinkgoHelper()
	aws.PutLaunchTemplate(awssim.LaunchTemplate{Name: name, Tags: tags{"karpenter.k8s.aws/ec2nodeclass": name, "eks:eks-cluster-name": clusterName}})
	class := &karpenter.EC2NodeClass{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: aliased("al2023@latest")}
	Expect(cluster.Client.Create(ctx, class)).To(Succeed())
	return class
}

var _ = Describe("The launch check", func() {
	BeforeEach(func() { publish(al2023("v20260101")) })

	DescribeTable("caches a denial until a recheck",
		func(action string) {
			aws.Inject(awssim.Fault{Kind: awssim.Denied, Action: action, Times: 1})
			startManager(withLaunchCheck)
			class := launchable("denied")
			denied := have("ValidationSucceeded=False "+action+"AuthCheckFailed",
				HavePrefix("Controller isn't authorized to call ec2:"+action+": "), Not(ContainSubstring(awssim.EncodedDenial)))
			Eventually(statusOf(class)).Should(And(denied, have("Ready=False UnhealthyDependents")))
			Eventually(eventsOf(class)).Should(ContainElement(HavePrefix("Warning " + action + "AuthCheckFailed: ")))
			Expect(metrics()).To(ContainElement(oneVerdict))

			class.Status.AMIs = karpenterAMIs("ami-0123abcd")
			Expect(cluster.Client.Status().Update(ctx, class)).To(Succeed())
			Eventually(reportOf(class)).Should(HaveField("Status.KarpenterAMIs", HaveLen(1)))
			Expect(statusOf(class)()).To(denied)
			Expect(aws.Calls(action)).To(Equal(1))
			if action == "RunInstances" {
				subnet := aws.Requests(action)[0].Params.Get("NetworkInterface.1.SubnetId")
				Expect(statusOf(class)()).To(And(HaveField("Subnets", HaveLen(len(account.Subnets))),
					have("ValidationSucceeded=False RunInstancesAuthCheckFailed", HaveSuffix("(tried in "+subnet+")"))))
			}

			recheck(class, "the policy is fixed")
			Eventually(statusOf(class)).Should(And(have(validated), beReady()))
			Expect(reconcileErrors()).To(BeEmpty())
		},
		Entry("V8", "CreateFleet"),
		Entry("V9", "RunInstances"),
		Entry("V10", "CreateLaunchTemplate"),
	)

	DescribeTable("runs once more, while Ready holds",
		func(cause func(*karpenter.EC2NodeClass)) {
			startManager(withLaunchCheck)
			class := launchable("again")
			Eventually(statusOf(class)).Should(have(validated))
			writes := statusWrites.Load()
			aws.ResetCalls()
			cause(class)
			Eventually(dryRuns).Should(HaveLen(3))
			Consistently(aws.CallCounts, time.Second).Should(And(HaveKeyWithValue("CreateFleet", 1), HaveKeyWithValue("RunInstances", 1)))
			Expect(statusWrites.Load()).To(Equal(writes))
		},
		Entry("V15 for any new annotation", func(class *karpenter.EC2NodeClass) {
			edit(class, func() { class.Annotations = tags{"testing": "validation"} })
		}),
		Entry("when the verdict is old", func(*karpenter.EC2NodeClass) { clock.Step(30 * time.Minute) }),
	)

	It("V16 drops the verdict with its class", func() {
		startManager(withLaunchCheck)
		class := launchable("deleted")
		edit(class, func() { class.Finalizers = []string{"karpenter.k8s.aws/termination"} })
		Eventually(statusOf(class)).Should(And(have(validated), beReady()))
		Expect(metrics()).To(ContainElement(oneVerdict))

		Expect(cluster.Client.Delete(ctx, class)).To(Succeed())
		edit(class, func() { class.Finalizers = nil })
		Eventually(metrics).Should(And(ContainElement(noVerdict), Not(ContainElement(ContainSubstring(`name="deleted"`)))))
	})

	It("V17 makes no dry run when it is off", func() {
		startManager()
		Eventually(statusOf(launchable("off"))).Should(And(have("ValidationSucceeded=True DryRunDisabled"), beReady()))
		Expect(metrics()).To(ContainElement(oneVerdict))
		Expect(dryRuns()).To(BeEmpty())
	})

	It("leaves a class ready from when it is turned on until its first verdict", func() {
		stop := startManager()
		class := launchable("turned-on")
		Eventually(statusOf(class)).Should(beReady())
		stop()

		release := aws.Inject(awssim.Fault{Kind: awssim.Hang, Action: "CreateFleet"})
		startManager(withLaunchCheck)
		recheck(class, "after the restart")
		Eventually(statusOf(class)).Should(And(HaveField("RecheckDigest", Not(BeEmpty())), have("ValidationSucceeded=True DryRunDisabled"), beReady()))
		release()
		Eventually(statusOf(class)).Should(have(validated))
	})

	It("shows the lookups while its dry runs wait, and keeps the verdict across a restart", func() {
		release := aws.Inject(awssim.Fault{Kind: awssim.Hang, Action: "CreateFleet"})
		stop := startManager(withLaunchCheck)
		class := launchable("slow")
		Eventually(statusOf(class)).Should(And(have("ValidationSucceeded=Unknown LaunchCheckPending"), listAMIs(HaveLen(5))))
		release()
		Eventually(eventsOf(class)).Should(ConsistOf(HavePrefix("Normal Ready: ")))

		stop()
		aws.Inject(awssim.Fault{Kind: awssim.Hang, Action: "CreateFleet"})
		startManager(withLaunchCheck)
		recheck(class, "after the restart")
		Eventually(statusOf(class)).Should(And(HaveField("RecheckDigest", Not(BeEmpty())), have(validated)))
	})

	It("knows the NodePools from the first dry run after a start", func() {
		class := launchable("pooled")
		nodePool("pool", class, "c6g.large")
		Eventually(listed).WithArguments(&karpenter.NodePoolList{}).Should(Equal(1))
		startManager(withLaunchCheck)
		Eventually(statusOf(class)).Should(have(validated))
		Expect(aws.Requests("RunInstances")).To(ConsistOf(HaveField("Params", HaveKeyWithValue("InstanceType", ConsistOf("c6g.large")))))
	})

	It("holds back only the dry runs while NodePools cannot be listed", func() {
		poolsRefused.Store(true)
		startManager(withLaunchCheck)
		class := launchable("poolless")
		Eventually(statusOf(class)).Should(And(have("AMIsReady=True AMIsReady"), have("ValidationSucceeded=Unknown LaunchCheckPending"),
			HaveField("Conditions", ContainElement(HaveField("Message", HavePrefix("The dry runs are waiting for the list of NodePools"))))))
		Expect(aws.Requests("RunInstances")).To(BeEmpty())
		poolsRefused.Store(false)
		Eventually(statusOf(class)).Should(have(validated))
	})

	It("has no verdict when throttled, and soon tries again", func() {
		aws.Inject(awssim.Fault{Kind: awssim.Throttle, Action: "RunInstances", Times: 1})
		startManager(withLaunchCheck)
		class := launchable("throttled")
		Eventually(statusOf(class)).Should(And(have("ValidationSucceeded=Unknown Throttled"), have("Synced=False Throttled")))
		clock.Step(30 * time.Second)
		Eventually(statusOf(class)).Should(And(have(validated), have("Synced=True Synced")))
	})

	It("finds a missing profile that IAM would not show, and soon tries again", func() {
		aws.Inject(awssim.Fault{Kind: awssim.Denied, Action: "GetInstanceProfile"})
		aws.RemoveInstanceProfile(account.InstanceProfile.Name)
		startManager(withLaunchCheck)
		class := launchable("early")
		Eventually(statusOf(class)).Should(have("ValidationSucceeded=False InstanceProfileNotFound"))
		aws.PutInstanceProfile(account.InstanceProfile)
		clock.Step(30 * time.Second)
		Eventually(statusOf(class)).Should(have(validated))
	})

	DescribeTable("leaves the class ready, with a warning, when it proves nothing",
		func(name string, fault awssim.Fault, reason, message string) {
			aws.Inject(fault)
			startManager(withLaunchCheck, func(opts *nodeclass.Options) { opts.ClusterName = name })
			class := ec2NodeClass(aliased("al2023@latest"))
			Eventually(statusOf(class)).Should(And(beReady(), have("ValidationSucceeded=True "+reason, ContainSubstring(message))))
			Eventually(eventsOf(class)).Should(ContainElement(HavePrefix("Warning " + reason + ": ")))
		},
		Entry("CreateFleet is denied an invented template", clusterName, awssim.Fault{Kind: awssim.Denied, Action: "CreateFleet"},
			"LaunchCheckInconclusive", "no launch template of this class was found"),
		Entry("the cluster's tags could not be sent", "", awssim.Fault{Kind: awssim.Denied, Action: "RunInstances"},
			"LaunchCheckInconclusive", "without --cluster-name"),
		Entry("the endpoint ignores DryRun", clusterName, awssim.Fault{Kind: awssim.IgnoreDryRun, Action: "CreateLaunchTemplate"},
			"DryRunIgnored", "may have created something"),
	)
})
