//go:build moto

package moto_test

import (
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

type spec = v1alpha1.NodeClassSpec

// settle creates a working class with one change, and returns its status once it has the condition.
func settle(change func(*spec), condition string) v1alpha1.NodeClassStatus {
	GinkgoHelper()
	tags := map[string]string{"cluster": clusterName}
	class := &v1alpha1.LaunchClass{ObjectMeta: metav1.ObjectMeta{GenerateName: "class-"}}
	class.Spec.NodeClassSpec = spec{
		AMIFamily:                  new(v1alpha1.AMIFamilyAL2023),
		AMISelectorTerms:           []v1alpha1.AMISelectorTerm{{Name: new("node-*"), Owner: new("amazon")}},
		SubnetSelectorTerms:        []v1alpha1.SubnetSelectorTerm{{Tags: tags}},
		SecurityGroupSelectorTerms: []v1alpha1.SecurityGroupSelectorTerm{{Tags: tags}},
		InstanceProfile:            new("node"),
	}
	change(&class.Spec.NodeClassSpec)
	Expect(cluster.Client.Create(ctx, class)).To(Succeed())
	DeferCleanup(func() error { return cluster.Client.Delete(ctx, class) })

	Eventually(func() (conditions []string, err error) {
		err = cluster.Client.Get(ctx, client.ObjectKeyFromObject(class), class)
		for _, c := range class.Status.Conditions {
			conditions = append(conditions, fmt.Sprintf("%s=%s %s: %s", c.Type, c.Status, c.Reason, c.Message))
		}
		return conditions, err
	}).Should(ContainElement(HavePrefix(condition + ":")))
	return class.Status
}

func rootVolume(size string, key *string) []v1alpha1.BlockDeviceMapping {
	return []v1alpha1.BlockDeviceMapping{
		{DeviceName: new("/dev/xvda"), EBS: &v1alpha1.BlockDevice{VolumeSize: &size, Encrypted: new(true), KMSKeyID: key}},
	}
}

var _ = Describe("a LaunchClass", func() {
	It("resolves, and passes a launch check that creates nothing", func() {
		api := ec2.NewFromConfig(awsConfig)
		reservations := len(must(api.DescribeInstances(ctx, nil)).Reservations)
		status := settle(func(s *spec) { s.BlockDeviceMappings = rootVolume("40Gi", &seeded.enabledKey) },
			"ValidationSucceeded=True ValidationSucceeded")
		Expect(status.Conditions).To(ContainElement(And(HaveField("Type", "Ready"), HaveField("Status", metav1.ConditionTrue))))
		Expect(status.AMIs).To(HaveExactElements(HaveField("ID", newAMD64), HaveField("ID", arm64)))
		Expect(status.Subnets).To(ConsistOf(HaveField("ID", seeded.subnets[0]), HaveField("ID", seeded.subnets[1])))
		Expect(status.SecurityGroups).To(Equal([]v1alpha1.SecurityGroup{{ID: seeded.group, Name: "nodes"}}))
		Expect(status.InstanceProfile).To(Equal("node"))
		Expect(status.ClusterCIDR).To(Equal("172.20.0.0/16"))

		Expect(must(api.DescribeInstances(ctx, nil)).Reservations).To(HaveLen(reservations))
		Expect(must(api.DescribeLaunchTemplates(ctx, nil)).LaunchTemplates).To(BeEmpty())
		Expect(must(api.DescribeFleets(ctx, nil)).Fleets).To(BeEmpty())
	})

	DescribeTable("selects AMIs",
		func(term v1alpha1.AMISelectorTerm, want ...string) {
			var ids []string
			for _, image := range settle(func(s *spec) { s.AMISelectorTerms[0] = term }, "AMIsReady=True AMIsReady").AMIs {
				ids = append(ids, image.ID)
			}
			Expect(ids).To(Equal(want))
		},
		Entry("by id", v1alpha1.AMISelectorTerm{ID: new(arm64)}, arm64),
		Entry("by tags", v1alpha1.AMISelectorTerm{Tags: map[string]string{"team": "*"}}, newAMD64, arm64),
		Entry("by SSM parameter", v1alpha1.AMISelectorTerm{SSMParameter: new("/nodes/ami")}, oldAMD64),
	)

	DescribeTable("says what is wrong",
		func(want string, change func(*spec)) { settle(change, want) },
		EntryDescription("%[1]s"),
		Entry(nil, "AMIsReady=False AMINotFound", func(s *spec) {
			s.AMISelectorTerms[0] = v1alpha1.AMISelectorTerm{SSMParameter: new("/nodes/absent")}
		}),
		Entry(nil, "SubnetsReady=False SubnetsNotFound", func(s *spec) {
			s.SubnetSelectorTerms[0] = v1alpha1.SubnetSelectorTerm{ID: new("subnet-00000000")}
		}),
		Entry(nil, "SecurityGroupsReady=False SecurityGroupsNotFound", func(s *spec) {
			s.SecurityGroupSelectorTerms[0] = v1alpha1.SecurityGroupSelectorTerm{Name: new("absent")}
		}),
		Entry(nil, "InstanceProfileReady=False InstanceProfileNotFound", func(s *spec) { s.InstanceProfile = new("absent") }),
		Entry(nil, "InstanceProfileReady=False RoleNotFound", func(s *spec) { s.InstanceProfile, s.Role = nil, new("absent") }),
		Entry(nil, "ValidationSucceeded=False VolumeTooSmall", func(s *spec) { s.BlockDeviceMappings = rootVolume("8Gi", nil) }),
		Entry(nil, "ValidationSucceeded=False KMSKeyDisabled", func(s *spec) { s.BlockDeviceMappings = rootVolume("40Gi", &seeded.disabledKey) }),
		Entry(nil, "ValidationSucceeded=False KMSKeyNotFound", func(s *spec) { s.BlockDeviceMappings = rootVolume("40Gi", new("alias/absent")) }),
		Entry(nil, "ValidationSucceeded=False VPCMismatch", func(s *spec) {
			s.SecurityGroupSelectorTerms[0] = v1alpha1.SecurityGroupSelectorTerm{ID: &seeded.otherVPCsGroup}
		}),
	)
})
