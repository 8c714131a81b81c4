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

// Reasons of a node class's conditions. A True condition with nothing to add has its type as its reason.
const (
	ReasonAMINotFound             = "AMINotFound"
	ReasonAMITooNew               = "AMITooNew"
	ReasonUnsupportedAlias        = "UnsupportedAlias"
	ReasonSubnetsNotFound         = "SubnetsNotFound"
	ReasonSecurityGroupsNotFound  = "SecurityGroupsNotFound"
	ReasonInvalidSelector         = "InvalidSelector"
	ReasonRoleNotFound            = "RoleNotFound"
	ReasonInstanceProfileNotFound = "InstanceProfileNotFound"
	ReasonNotChecked              = "NotChecked"

	ReasonNoCredentials = "NoCredentials"
	ReasonAccessDenied  = "AccessDenied"
	ReasonThrottled     = "Throttled"
	ReasonAWSError      = "AWSError"

	ReasonDependenciesNotReady = "DependenciesNotReady"
	ReasonTagValidationFailed  = "TagValidationFailed"
	ReasonInvalidSpec          = "InvalidSpec"
	ReasonDryRunDisabled       = "DryRunDisabled"

	ReasonVolumeTooSmall              = "VolumeTooSmall"
	ReasonAMIFamilyMismatch           = "AMIFamilyMismatch"
	ReasonAMIVersionSkew              = "AMIVersionSkew"
	ReasonVPCMismatch                 = "VPCMismatch"
	ReasonOutsideClusterVPC           = "OutsideClusterVPC"
	ReasonSubnetsExhausted            = "SubnetsExhausted"
	ReasonKMSKeyNotFound              = "KMSKeyNotFound"
	ReasonKMSKeyDisabled              = "KMSKeyDisabled"
	ReasonKMSKeyUnsuitable            = "KMSKeyUnsuitable"
	ReasonClusterCIDRResolutionFailed = "ClusterCIDRResolutionFailed"

	ReasonLaunchCheckPending                  = "LaunchCheckPending"
	ReasonLaunchCheckInconclusive             = "LaunchCheckInconclusive"
	ReasonDryRunIgnored                       = "DryRunIgnored"
	ReasonCreateLaunchTemplateAuthCheckFailed = "CreateLaunchTemplateAuthCheckFailed"
	ReasonCreateFleetAuthCheckFailed          = "CreateFleetAuthCheckFailed"
	ReasonRunInstancesAuthCheckFailed         = "RunInstancesAuthCheckFailed"

	ReasonDeprecationApproaching = "DeprecationApproaching"
	ReasonNotDeprecated          = "NotDeprecated"
	ReasonNoAMIs                 = "NoAMIs"
)

// Reasons of Events that mark no change of a condition.
const (
	ReasonAMIsChanged  = "AMIsChanged"
	ReasonNewerRelease = "NewerRelease"
)

// NodeClassStatus is what a node class resolves to in AWS.
type NodeClassStatus struct {
	// ObservedGeneration is the generation of this object that the status describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Conditions say whether nodes can launch, and if not, why.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// Reason is the root cause while Ready is not True.
	Reason string `json:"reason,omitempty"`
	// KubernetesVersion is the major.minor that the class was resolved and checked for.
	KubernetesVersion string `json:"kubernetesVersion,omitempty"`
	// AMIs has one image for each set of requirements, newest first.
	// +listType=atomic
	AMIs []AMI `json:"amis,omitempty"`
	// HeldAMIs are images that a NodePolicy's minimum age keeps out of amis, newest first. The list is capped.
	// +listType=atomic
	HeldAMIs []HeldAMI `json:"heldAMIs,omitempty"`
	// AMICount is the length of amis.
	// +optional
	AMICount int32 `json:"amiCount"`
	// Deprecates is the earliest deprecation date among the AMIs, as YYYY-MM-DD in UTC.
	Deprecates string `json:"deprecates,omitempty"`
	// NewerRelease is the alias of the latest release, while the spec pins an older one.
	NewerRelease string `json:"newerRelease,omitempty"`
	// Subnets are ordered by id. The list is capped.
	// +listType=atomic
	Subnets []Subnet `json:"subnets,omitempty"`
	// SubnetsOmitted counts the subnets past the cap.
	SubnetsOmitted int32 `json:"subnetsOmitted,omitempty"`
	// SecurityGroups are ordered by id. The list is capped.
	// +listType=atomic
	SecurityGroups []SecurityGroup `json:"securityGroups,omitempty"`
	// SecurityGroupsOmitted counts the groups past the cap.
	SecurityGroupsOmitted int32 `json:"securityGroupsOmitted,omitempty"`
	// InstanceProfile is the name of the profile in use. For a role, it is the one that Karpenter made.
	InstanceProfile string `json:"instanceProfile,omitempty"`
	// ClusterCIDR is the cluster's service CIDR, which AL2023 nodes need to be told.
	ClusterCIDR string `json:"clusterCIDR,omitempty"`
	// Checks hold what the class selects against the spec and the cluster. Those that do not apply are left out.
	// +listType=atomic
	Checks []Check `json:"checks,omitempty"`
	// Lookups say what each answer from AWS is about, so that it can outlast an outage and a restart.
	// +listType=atomic
	Lookups []Lookup `json:"lookups,omitempty"`
	// RecheckDigest is a digest of the last nodegate.io/recheck value that was acted on.
	RecheckDigest string `json:"recheckDigest,omitempty"`

	Audit `json:",inline"`
}

// Lookup returns the state of the calls behind a condition. It is empty if none was recorded.
func (s *NodeClassStatus) Lookup(condition string) Lookup {
	for _, lookup := range s.Lookups {
		if lookup.Condition == condition {
			return lookup
		}
	}
	return Lookup{Condition: condition}
}

// Lookup is the state of the AWS calls behind one condition.
type Lookup struct {
	// Condition is the condition's type.
	Condition string `json:"condition"`
	// Answered is a digest of the inputs that status holds an answer for. It is empty if there is none.
	Answered string `json:"answered,omitempty"`
	// FailingSince is when the calls began to fail. It is absent while they work.
	FailingSince *metav1.Time `json:"failingSince,omitempty"`
}

// AMI is a selected image and the instance types that it serves.
type AMI struct {
	// ID is the image's id.
	ID string `json:"id"`
	// Name is the image's name.
	Name string `json:"name,omitempty"`
	// OwnerID is the account that owns the image.
	OwnerID string `json:"ownerID,omitempty"`
	// OwnerAlias is amazon or aws-marketplace, where AWS vouches for the owner.
	OwnerAlias string `json:"ownerAlias,omitempty"`
	// Deprecated is true once the image's deprecation time has passed.
	Deprecated bool `json:"deprecated,omitempty"`
	// CreationTime is when the image was made.
	CreationTime *metav1.Time `json:"creationTime,omitempty"`
	// DeprecationTime is when its owner deprecates the image, if that is planned.
	DeprecationTime *metav1.Time `json:"deprecationTime,omitempty"`
	// Requirements are the node labels that an instance type must have to use the image.
	// +listType=atomic
	Requirements []corev1.NodeSelectorRequirement `json:"requirements,omitempty"`
}

// HeldAMI is an image that is too new to select.
type HeldAMI struct {
	AMI `json:",inline"`

	// Until is when the image is old enough.
	Until metav1.Time `json:"until"`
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
