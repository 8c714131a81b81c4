package controlplane

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/test/awssim"
)

// WorkingClass adds an AMI to a seeded account, and returns a LaunchClass that is ready there.
func WorkingClass(aws *awssim.Server, account awssim.Account) *v1alpha1.LaunchClass {
	discovery := map[string]string{awssim.DiscoveryTag: account.Cluster.Name}
	image := awssim.Image{ID: awssim.ID("ami", "node"), Name: "node"}
	aws.PutImage(image)
	return &v1alpha1.LaunchClass{
		ObjectMeta: metav1.ObjectMeta{GenerateName: "class-"},
		Spec: v1alpha1.LaunchClassSpec{NodeClassSpec: v1alpha1.NodeClassSpec{
			AMIFamily:                  new(v1alpha1.AMIFamilyAL2023),
			AMISelectorTerms:           []v1alpha1.AMISelectorTerm{{ID: &image.ID}},
			SubnetSelectorTerms:        []v1alpha1.SubnetSelectorTerm{{Tags: discovery}},
			SecurityGroupSelectorTerms: []v1alpha1.SecurityGroupSelectorTerm{{Tags: discovery}},
			InstanceProfile:            &account.InstanceProfile.Name,
		}},
	}
}

// Unlaunchable is a copy of the class that its CRD accepts and the rule tags.reserved-prefix denies.
func Unlaunchable(class *v1alpha1.LaunchClass) *v1alpha1.LaunchClass {
	bad := class.DeepCopy()
	bad.Spec.Tags = map[string]string{"aws:team": "platform"}
	return bad
}
