package nodeclass_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/test/awssim"
)

const describeAssociations = "DescribeSecurityGroupVpcAssociations"

var _ = Describe("Checks of the network and keys", func() {
	var w *world
	BeforeEach(func() { w = newWorld() })

	editSubnets := func(count int, change func(*awssim.Subnet)) {
		for _, subnet := range w.Subnets[:count] {
			change(&subnet)
			w.PutSubnet(subnet)
		}
	}

	It("passes all that apply to a good class", func() {
		Expect(w.status().Checks).To(And(HaveLen(7), HaveEach(HaveField("Result", BeEquivalentTo("Passed")))))
		Expect(w.Calls(describeAssociations)).To(BeZero())
	})

	Context("with one security group of another VPC", func() {
		var group awssim.SecurityGroup
		BeforeEach(func() {
			group = w.SecurityGroups[1]
			group.VPCID = "vpc-other"
			w.PutSecurityGroup(group)
		})

		It("fails unless the group is associated with the subnets' VPC", func() {
			w.AssociateSecurityGroup(group.ID, "vpc-third", "associated")
			w.AssociateSecurityGroup(group.ID, awssim.VPCID, "disassociated")
			Expect(w.status()).To(fail("VPC", "VPCMismatch", "is in %s, but %s is in vpc-other", awssim.VPCID, group.ID))
			Expect(w.Calls(describeAssociations)).To(Equal(1))
			w.AssociateSecurityGroup(group.ID, awssim.VPCID, "associated")
			Expect(w.status()).To(pass("VPC"))
		})

		It("keeps its answer while the associations cannot be had", func() {
			w.AssociateSecurityGroup(group.ID, awssim.VPCID, "associated")
			Expect(w.status()).To(pass("VPC"))
			w.Inject(awssim.Fault{Action: describeAssociations})
			Expect(w.status()).To(And(pass("VPC"), beSynced(metav1.ConditionFalse)))
		})

		DescribeTable("only warns when its first question about the associations fails",
			func(kind awssim.FaultKind) {
				w.Inject(awssim.Fault{Kind: kind, Action: describeAssociations})
				Expect(w.status()).To(And(warn("VPC", "VPCMismatch", "unless the group is associated with that VPC"), beSynced(metav1.ConditionFalse)))
			},
			Entry("by throttling", awssim.Throttle),
			Entry("in the server", awssim.ServerError),
		)

		It("fails where the endpoint has no associations", func() {
			w.Inject(awssim.Fault{Kind: awssim.Invalid, Code: "InvalidAction", Action: describeAssociations})
			Expect(w.status()).To(fail("VPC", "VPCMismatch", "%s is in vpc-other", group.ID))
		})

		It("only warns when it may not read the associations", func() {
			w.Inject(awssim.Fault{Kind: awssim.Denied, Action: describeAssociations})
			Expect(w.status()).To(And(warn("VPC", "VPCMismatch", "unless the group is associated with that VPC"), beSynced(metav1.ConditionTrue)))
		})
	})

	It("warns of one subnet of another VPC", func() {
		editSubnets(1, func(s *awssim.Subnet) { s.VPCID = "vpc-other" })
		Expect(w.status()).To(And(warn("VPC", "VPCMismatch", "%s is in vpc-other", w.Subnets[0].ID),
			warn("ClusterVPC", "OutsideClusterVPC", "%s is in vpc-other", w.Subnets[0].ID)))
	})

	It("fails when everything is outside the cluster's VPC", func() {
		w.Cluster.VPCID = "vpc-cluster"
		w.PutCluster(w.Cluster)
		Expect(w.status()).To(fail("ClusterVPC", "OutsideClusterVPC", "Select subnets of the cluster's VPC, vpc-cluster"))
	})

	DescribeTable("SubnetAddresses",
		func(exhausted int, ipv6Only bool, want types.GomegaMatcher) {
			editSubnets(exhausted, func(s *awssim.Subnet) { s.FreeAddresses, s.IPv6Only = 0, ipv6Only })
			Expect(w.status()).To(want)
		},
		Entry("two of three are full", 2, false, warn("SubnetAddresses", "SubnetsExhausted", "has no free IP addresses")),
		Entry("all are full", 3, false, fail("SubnetAddresses", "SubnetsExhausted", "Free some addresses or select more subnets")),
		Entry("all are IPv6 only", 3, true, pass("SubnetAddresses")),
	)

	DescribeTable("leaves the cluster unchecked, and the class ready",
		func(arrange func(), why string, synced metav1.ConditionStatus) {
			arrange()
			Expect(w.status()).To(And(leaveUnchecked("ClusterVPC", why), leaveUnchecked("ClusterCIDR", why), beSynced(synced), HaveField("ClusterCIDR", "")))
		},
		Entry("without its name", func() { w.clusterName = "" }, "no cluster name was given", metav1.ConditionTrue),
		Entry("outside EKS", func() { w.RemoveCluster("prod") }, "EKS has no cluster of the given name", metav1.ConditionTrue),
		Entry("for another cluster's class", func() { w.class.KubernetesVersion = "1.34" }, "spec.kubernetesVersion", metav1.ConditionTrue),
		Entry("without the permission", func() { w.Inject(awssim.Fault{Kind: awssim.Denied, Action: "DescribeCluster"}) },
			"eks:DescribeCluster was denied", metav1.ConditionTrue),
		Entry("while EKS fails", func() { w.Inject(awssim.Fault{Action: "DescribeCluster"}) }, "eks:DescribeCluster failed", metav1.ConditionFalse),
	)

	DescribeTable("KMSKeys",
		func(state string, denied bool, want types.GomegaMatcher) {
			if state != "" {
				w.PutKey(awssim.Key{ID: "1234abcd-12ab-34cd-56ef-1234567890ab", Aliases: []string{"alias/nodes"}, State: state})
			}
			if denied {
				w.Inject(awssim.Fault{Kind: awssim.Denied, Action: "DescribeKey"})
			}
			w.mount("/dev/xvda", "20Gi").KMSKeyID = new("alias/nodes")
			Expect(w.status()).To(And(want, beSynced(metav1.ConditionTrue)))
		},
		Entry("enabled", "Enabled", false, pass("KMSKeys")),
		Entry("missing", "", false,
			fail("KMSKeys", "KMSKeyNotFound", `The KMS key "alias/nodes" (spec.blockDeviceMappings[0].ebs.kmsKeyID) does not exist`)),
		Entry("disabled", "Disabled", false, fail("KMSKeys", "KMSKeyDisabled", "is in the state Disabled")),
		Entry("being deleted", "PendingDeletion", false, fail("KMSKeys", "KMSKeyDisabled", "is in the state PendingDeletion")),
		Entry("not readable", "Disabled", true, leaveUnchecked("KMSKeys", "kms:DescribeKey was denied")),
	)

	It("KMSKeys fails a key of a kind that EBS cannot use", func() {
		w.PutKey(awssim.Key{ID: "1234abcd-12ab-34cd-56ef-1234567890ab", Aliases: []string{"alias/signing"}, Spec: "RSA_2048"})
		w.mount("/dev/xvda", "20Gi").KMSKeyID = new("alias/signing")
		Expect(w.status()).To(fail("KMSKeys", "KMSKeyUnsuitable", "is not a symmetric encryption key"))
	})
})
