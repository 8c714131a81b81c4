package nodeclass_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/test/awssim"
)

var _ = Describe("ValidationSucceeded", func() {
	awaiting := Equal("Awaiting AMI, Instance Profile, Security Group, and Subnet resolution")

	BeforeEach(func() {
		putImages()
		startManager()
	})

	DescribeTable("V1 is False while a dependency is False",
		func(spoil func(*spec), dependency, reason, message string) {
			s := baseSpec()
			spoil(&s)
			Eventually(statusOf(launchClass(s))).Should(And(
				have(dependency+"=False "+reason, HaveSuffix(message)), HaveField("Reason", reason),
				have("ValidationSucceeded=False DependenciesNotReady", awaiting),
				have("Ready=False UnhealthyDependents", Equal(dependency+"=False, ValidationSucceeded=False"))))
			Expect(reconcileErrors()).To(BeEmpty())
		},
		Entry("AMIs", func(s *spec) { s.AMISelectorTerms[0].Tags = tags{"a": "b"} },
			"AMIsReady", "AMINotFound", "matches no available x86_64 or arm64 image"),
		Entry("subnets", func(s *spec) { s.SubnetSelectorTerms[0].Tags = tags{"a": "b"} },
			"SubnetsReady", "SubnetsNotFound", `No subnet was found: spec.subnetSelectorTerms[0] (tags "a"="b") matches nothing`),
		Entry("security groups", func(s *spec) { s.SecurityGroupSelectorTerms[0] = v1alpha1.SecurityGroupSelectorTerm{Name: new("gone")} },
			"SecurityGroupsReady", "SecurityGroupsNotFound", `spec.securityGroupSelectorTerms[0] (name "gone") matches nothing`),
		Entry("instance profile", func(s *spec) { s.InstanceProfile = new("gone") },
			"InstanceProfileReady", "InstanceProfileNotFound", `IAM has no instance profile "gone" (spec.instanceProfile)`),
		Entry("role", func(s *spec) { s.InstanceProfile, s.Role = nil, new("gone") },
			"InstanceProfileReady", "RoleNotFound", `IAM has no role "gone" (spec.role)`),
	)

	DescribeTable("V2 is Unknown while a dependency is Unknown",
		func(action, dependency string) {
			aws.Inject(awssim.Fault{Action: action})
			class := launchClass(baseSpec())
			unknown := And(have("ValidationSucceeded=Unknown DependenciesNotReady", awaiting),
				have("Ready=Unknown ReconcilingDependents", Equal(dependency+"=Unknown, ValidationSucceeded=Unknown")))
			Eventually(statusOf(class)).Should(unknown)
			// The reconcile that makes the dependency Unknown returns the lookup's error, as A8 requires.
			lookupError := ConsistOf(MatchRegexp(`terminal error: \w+:%s failed \(\w+\)[^;]*$`, action))
			Eventually(reconcileErrors).Should(lookupError)

			By("returning no error from a reconcile that finds it Unknown")
			recheck(class, "again")
			Eventually(statusOf(class)).Should(And(unknown, HaveField("RecheckDigest", Not(BeEmpty()))))
			Eventually(activeReconciles).Should(BeZero())
			Expect(reconcileErrors()).To(lookupError)
		},
		EntryDescription("%s fails, behind %s"),
		Entry(nil, "DescribeImages", "AMIsReady"),
		Entry(nil, "DescribeSubnets", "SubnetsReady"),
		Entry(nil, "DescribeSecurityGroups", "SecurityGroupsReady"),
		Entry(nil, "GetInstanceProfile", "InstanceProfileReady"),
	)

	It("V2 is False with one dependency Unknown and another False", func() {
		aws.Inject(awssim.Fault{Action: "DescribeImages"})
		aws.RemoveInstanceProfile(account.InstanceProfile.Name)
		Eventually(statusOf(launchClass(baseSpec()))).Should(And(have("AMIsReady=Unknown AWSError"),
			have("ValidationSucceeded=False DependenciesNotReady", awaiting), have("Ready=False UnhealthyDependents")))
	})

	DescribeTable("V6 fails on a restricted tag, with a terminal error",
		func(key, value string) {
			s := baseSpec()
			s.Tags = tags{key: value}
			Eventually(statusOf(ec2NodeClass(s))).Should(And(
				have("ValidationSucceeded=False TagValidationFailed", HavePrefix("spec.tags["+key+"]: Karpenter keeps this key")),
				have("Ready=False UnhealthyDependents", Equal("ValidationSucceeded=False")),
				HaveField("Findings", ContainElement(HaveField("Rule", "tags.restricted-key")))))
			Eventually(reconcileErrors).Should(ConsistOf(ContainSubstring("terminal error: spec.tags[" + key + "]")))
		},
		EntryDescription("%s=%s"),
		Entry(nil, "kubernetes.io/cluster/acluster", "owned"),
		Entry(nil, "karpenter.sh/nodepool", "testnodepool"),
		Entry(nil, "eks:eks-cluster-name", "acluster"),
		Entry(nil, "karpenter.k8s.aws/ec2nodeclass", "testnodeclass"),
		Entry(nil, "karpenter.sh/nodeclaim", "testnodeclaim"),
	)

	It("V7 passes without tags", func() {
		Eventually(statusOf(ec2NodeClass(baseSpec()))).Should(And(have("ValidationSucceeded=True DryRunDisabled"), beReady()))
	})

	It("fails on a stored spec that the rules deny, until it is mended", func() {
		s := baseSpec()
		s.AMIFamily = nil
		class := launchClass(s)
		Eventually(statusOf(class)).Should(have("ValidationSucceeded=False InvalidSpec", HaveSuffix("(nodegate ami.family-missing)")))
		edit(class, func() { class.Spec.AMIFamily = new(v1alpha1.AMIFamilyCustom) })
		Eventually(statusOf(class)).Should(beReady())
	})

	It("is not held back by a role that nodegate may not read", func() {
		aws.Inject(awssim.Fault{Kind: awssim.Denied, Action: "GetRole"})
		s := baseSpec()
		s.InstanceProfile, s.Role = nil, new(account.Role.Name)
		Eventually(statusOf(launchClass(s))).Should(And(beReady(), have("Synced=True Synced"),
			have("InstanceProfileReady=True NotChecked", ContainSubstring("was not checked: iam:GetRole was denied"))))
	})
})
