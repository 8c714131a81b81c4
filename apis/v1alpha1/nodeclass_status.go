package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Conditions of a LaunchClass or NodeClassReport. Ready covers the first five.
const (
	ConditionAMIsReady            = "AMIsReady"
	ConditionSubnetsReady         = "SubnetsReady"
	ConditionSecurityGroupsReady  = "SecurityGroupsReady"
	ConditionInstanceProfileReady = "InstanceProfileReady"
	ConditionValidationSucceeded  = "ValidationSucceeded"
	ConditionAMIsDeprecated       = "AMIsDeprecated"
	ConditionSynced               = "Synced"
)

// NodeClassStatus is what a node class resolves to in AWS.
type NodeClassStatus struct {
	// ObservedGeneration is the generation of this object that the status describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Conditions say whether nodes can launch, and if not, why.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// AMIs has one image for each set of requirements, newest first.
	// +listType=atomic
	AMIs []AMI `json:"amis,omitempty"`
	// Subnets are ordered by id.
	// +listType=atomic
	Subnets []Subnet `json:"subnets,omitempty"`
	// SecurityGroups are ordered by id.
	// +listType=atomic
	SecurityGroups []SecurityGroup `json:"securityGroups,omitempty"`
	// InstanceProfile is the name of the profile in use.
	InstanceProfile string `json:"instanceProfile,omitempty"`

	Audit `json:",inline"`
}

// AMI is a selected image and the instance types that it serves.
type AMI struct {
	// ID is the image's id.
	ID string `json:"id"`
	// Name is the image's name.
	Name string `json:"name,omitempty"`
	// Deprecated is true once the image's deprecation time has passed.
	Deprecated bool `json:"deprecated,omitempty"`
	// Requirements are the node labels that an instance type must have to use the image.
	// +listType=atomic
	Requirements []corev1.NodeSelectorRequirement `json:"requirements"`
}

// Subnet is a selected subnet.
type Subnet struct {
	// ID is the subnet's id.
	ID string `json:"id"`
	// Zone is the availability zone's name in this account.
	Zone string `json:"zone,omitempty"`
	// ZoneID is the availability zone's id, the same in every account.
	ZoneID string `json:"zoneID,omitempty"`
}

// SecurityGroup is a selected security group.
type SecurityGroup struct {
	// ID is the group's id.
	ID string `json:"id"`
	// Name is the group's name.
	Name string `json:"name,omitempty"`
}
