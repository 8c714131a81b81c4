package karpenter

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

// EC2NodeClass is Karpenter's description of a class of nodes.
// +kubebuilder:object:root=true
type EC2NodeClass struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   v1alpha1.NodeClassSpec `json:"spec,omitempty"`
	Status EC2NodeClassStatus     `json:"status,omitempty"`
}

// EC2NodeClassStatus is what Karpenter launches with now.
type EC2NodeClassStatus struct {
	AMIs            []v1alpha1.AMI           `json:"amis,omitempty"`
	Subnets         []v1alpha1.Subnet        `json:"subnets,omitempty"`
	SecurityGroups  []v1alpha1.SecurityGroup `json:"securityGroups,omitempty"`
	InstanceProfile string                   `json:"instanceProfile,omitempty"`
}

// EC2NodeClassList is a list of EC2NodeClasses.
// +kubebuilder:object:root=true
type EC2NodeClassList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []EC2NodeClass `json:"items"`
}
