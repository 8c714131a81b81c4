package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ConditionHealthy is True while the nodes that are lacking are within the thresholds.
// It means "safe to keep scaling". Ready means "fine".
const ConditionHealthy = "Healthy"

// Reasons of a NodeGroupMonitor's conditions.
const (
	ReasonTooFewReadyNodes     = "TooFewReadyNodes"
	ReasonNodesNeverRegistered = "NodesNeverRegistered"
	ReasonScaleUpFailed        = "ScaleUpFailed"
	ReasonNodesUnready         = "NodesUnready"
	ReasonNodesDraining        = "NodesDraining"
	ReasonNodesStarting        = "NodesStarting"
	ReasonNodesMissing         = "NodesMissing"
	ReasonScalingUp            = "ScalingUp"
	ReasonScaledToZero         = "ScaledToZero"
	ReasonSourceNotFound       = "SourceNotFound"
	ReasonStale                = "Stale"
	ReasonClusterUnreachable   = "ClusterUnreachable"
	ReasonCapacityUnknown      = "CapacityUnknown"
)

// Reasons of a ScaleUpFailure. Karpenter's own are passed on as they are.
const (
	FailureTimeout              = "timeout"
	FailureLaunchFailed         = "LaunchFailed"
	FailureInsufficientCapacity = "InsufficientCapacity"
	FailureQuotaExceeded        = "QuotaExceeded"
	FailureUnauthorized         = "Unauthorized"
	FailureAbandoned            = "InstanceAbandoned"
)

// ScalingState is what a group is doing about its size.
type ScalingState string

// The states of a scale-up, then those of a scale-down.
const (
	ScaleUpInProgress ScalingState = "InProgress"
	ScaleUpUnhealthy  ScalingState = "Unhealthy"
	ScaleUpBackoff    ScalingState = "Backoff"
	ScaleUpNoActivity ScalingState = "NoActivity"

	ScaleDownCandidatesPresent ScalingState = "CandidatesPresent"
	ScaleDownNoCandidates      ScalingState = "NoCandidates"
)

// Activity is a state, and since when it has held.
type Activity struct {
	State              ScalingState `json:"state,omitempty"`
	LastTransitionTime *metav1.Time `json:"lastTransitionTime,omitempty"`
}

// NodeCounts puts each node, and each instance without one, in exactly one class.
type NodeCounts struct {
	// Registered is the sum of ready, unready, notStarted and beingDeleted.
	Registered int32 `json:"registered"`
	Ready      int32 `json:"ready"`
	Unready    int32 `json:"unready"`
	// NotStarted are new nodes that have not been ready yet.
	NotStarted   int32 `json:"notStarted"`
	BeingDeleted int32 `json:"beingDeleted"`
	// Unregistered are instances that have no Node, but still have time.
	Unregistered int32 `json:"unregistered"`
	// LongUnregistered are instances that have had no Node for longer than the provisioning timeout.
	LongUnregistered int32 `json:"longUnregistered"`
}

// Provisioned counts the nodes that are past starting.
func (c NodeCounts) Provisioned() int32 { return c.Registered - c.NotStarted }

// NodeGroupStatus is a group's health, and all that is needed to resume watching it.
type NodeGroupStatus struct {
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Conditions are Ready, Healthy and Synced. While Synced is False, the other fields are the last that were seen.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// Reason is the cause while Ready is not True.
	Reason string `json:"reason,omitempty"`

	// Target is how many nodes the group wants. It is absent until the group has been seen.
	Target *int32 `json:"target,omitempty"`
	// Bounds are the group's own limits on its capacity, if it has any.
	Bounds *SizeRange  `json:"bounds,omitempty"`
	Nodes  *NodeCounts `json:"nodes,omitempty"`
	// Upcoming is how many more nodes are expected.
	Upcoming int32 `json:"upcoming,omitempty"`
	// AcceptableSize is the range of registered nodes that the target and the open requests explain.
	AcceptableSize *SizeRange `json:"acceptableSize,omitempty"`
	// IncorrectSize is set while the registered nodes are outside that range.
	IncorrectSize *IncorrectSize `json:"incorrectSize,omitempty"`

	ScaleUp   ScaleUp   `json:"scaleUp,omitempty,omitzero"`
	ScaleDown ScaleDown `json:"scaleDown,omitempty,omitzero"`

	// UnreadyNodes names the first few of nodes.unready.
	// +listType=atomic
	UnreadyNodes []string `json:"unreadyNodes,omitempty"`
	// UnregisteredInstances have no Node. The oldest come first, and the list is capped.
	// +listType=atomic
	UnregisteredInstances []UnregisteredInstance `json:"unregisteredInstances,omitempty"`
	// UnregisteredOmitted counts the instances past the cap.
	UnregisteredOmitted int32 `json:"unregisteredOmitted,omitempty"`
	// UnregisteredOmittedSince is when the newest of those was first seen.
	UnregisteredOmittedSince *metav1.Time `json:"unregisteredOmittedSince,omitempty"`

	NodeClass *GroupNodeClass `json:"nodeClass,omitempty"`
}

// SizeRange includes both of its ends.
type SizeRange struct {
	Min int32 `json:"min"`
	Max int32 `json:"max"`
}

// IncorrectSize is a number of nodes that nothing explains.
type IncorrectSize struct {
	Expected int32 `json:"expected"`
	Current  int32 `json:"current"`
	// Since is when these two numbers were first seen together.
	Since metav1.Time `json:"since"`
}

// UnregisteredInstance is an instance without a Node.
type UnregisteredInstance struct {
	// ID is an EC2 instance's id, a provider id, or the name of a NodeClaim or Machine.
	ID string `json:"id"`
	// Since is when the instance was asked for, or else first seen without a Node.
	Since metav1.Time `json:"since"`
	// Reason is what the source says that it waits for.
	Reason string `json:"reason,omitempty"`
	// LaunchFailed is true once the source has reported an error for it.
	LaunchFailed bool `json:"launchFailed,omitempty"`
}

// GroupNodeClass is the class that a group's nodes come from.
type GroupNodeClass struct {
	// Kind is EC2NodeClass or LaunchClass.
	Kind string `json:"kind"`
	Name string `json:"name"`
	// NodesOnDeprecatedAMI run an AMI that the class selects and that is deprecated. Like the
	// next count, it is absent while the class has no AMIs or the source does not name its nodes' images.
	NodesOnDeprecatedAMI *int32 `json:"nodesOnDeprecatedAMI,omitempty"`
	// NodesOnUnselectedAMI run an AMI that the class no longer selects.
	NodesOnUnselectedAMI *int32 `json:"nodesOnUnselectedAMI,omitempty"`
}
