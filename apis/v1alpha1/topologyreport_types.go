package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Conditions of a TopologyReport. Ready covers these, BlueprintResolved and ValidationSucceeded.
const (
	ConditionMetadataInSync = "MetadataInSync"
	ConditionRolloutHealthy = "RolloutHealthy"
)

// Reasons of a TopologyReport's conditions.
const (
	ReasonClassNotFound = "ClassNotFound"
	ReasonPaused        = "Paused"
	ReasonDeleting      = "Deleting"

	ReasonMetadataDrift        = "MetadataDrift"
	ReasonPropagating          = "Propagating"
	ReasonHeldBack             = "HeldBack"
	ReasonPartlyChecked        = "PartlyChecked"
	ReasonBlueprintNotResolved = "BlueprintNotResolved"

	ReasonUpToDate       = "UpToDate"
	ReasonRollingOut     = "RollingOut"
	ReasonRolloutWaiting = "RolloutWaiting"
	ReasonRolloutStalled = "RolloutStalled"
)

// Problem says how an object departs from its topology.
type Problem string

// The problems that the metadata audit finds.
const (
	// ProblemMissing is a key that the object lacks.
	ProblemMissing Problem = "Missing"
	// ProblemDifferent is a key with another value.
	ProblemDifferent Problem = "Different"
	// ProblemExtra is a key too many.
	ProblemExtra Problem = "Extra"
	// ProblemObjectMissing is an object that should exist.
	ProblemObjectMissing Problem = "ObjectMissing"
	// ProblemUnmatched is a worker that matches no worker of the Cluster, or no class of the ClusterClass.
	ProblemUnmatched Problem = "Unmatched"
)

// Difference is one piece of metadata that did not arrive.
type Difference struct {
	Kind string `json:"kind"`
	// Name is the object's, or the worker's where its object is missing.
	Name string `json:"name,omitempty"`
	// Field is the map that holds the key, such as metadata.labels.
	Field   string  `json:"field,omitempty"`
	Key     string  `json:"key,omitempty"`
	Problem Problem `json:"problem"`
	// Source is where the wanted value is written.
	Source string `json:"source,omitempty"`
	// Wanted is given for labels only: an annotation may be secret.
	Wanted string `json:"wanted,omitempty"`
	// Found is given for labels only.
	Found string `json:"found,omitempty"`
}

// RolloutState says where a group's rollout stands.
type RolloutState string

// The states of a group.
const (
	RolloutUpToDate   RolloutState = "UpToDate"
	RolloutInProgress RolloutState = "RollingOut"
	// RolloutWaiting is a group that is behind on purpose: paused, deferred, queued for an upgrade, or OnDelete.
	RolloutWaiting RolloutState = "Waiting"
	RolloutStalled RolloutState = "Stalled"
)

// GroupProgress is the rollout of a control plane, MachineDeployment or MachinePool.
type GroupProgress struct {
	Kind GroupKind `json:"kind"`
	Name string    `json:"name"`
	// Worker is the group's name in the Cluster.
	Worker string       `json:"worker,omitempty"`
	State  RolloutState `json:"state"`
	// UpToDate counts the machines that have the group's spec and the Cluster's version.
	UpToDate int32 `json:"upToDate"`
	Total    int32 `json:"total"`
	// Machine is the one that holds up a stalled rollout.
	Machine string `json:"machine,omitempty"`
	// Message says why the group is waiting or stalled.
	Message string `json:"message,omitempty"`
	// ResumedAt is when the rollout under way stopped waiting. The time before does not count towards a stall.
	ResumedAt *metav1.Time `json:"resumedAt,omitempty"`
}

// TopologyReportStatus is the status of the Cluster of the same name.
type TopologyReportStatus struct {
	ReportStatus `json:",inline"`

	// Class is the Cluster's ClusterClass, as namespace/name.
	Class string `json:"class,omitempty"`

	// DifferenceCount counts the differences, listed or not.
	// +optional
	DifferenceCount int32 `json:"differenceCount"`
	// Differences have lasted longer than propagation takes. The list is capped.
	// +listType=atomic
	Differences []Difference `json:"differences,omitempty"`
	// DifferencesOmitted counts the differences past the cap.
	DifferencesOmitted int32 `json:"differencesOmitted,omitempty"`
	// NotChecked says what the audit had to leave out, and why.
	// +listType=atomic
	NotChecked []string `json:"notChecked,omitempty"`

	// UpToDate is the machines that are up to date, of all, such as 7/10.
	UpToDate string `json:"upToDate,omitempty"`
	// Groups lists those that are behind first. It is capped.
	// +listType=atomic
	Groups []GroupProgress `json:"groups,omitempty"`
	// GroupsOmitted counts the groups past the cap.
	GroupsOmitted int32 `json:"groupsOmitted,omitempty"`
}

// TopologyReport is nodegate's view of the Cluster of the same name, which owns it.
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=nodegate
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=Up-to-date,type=string,JSONPath=`.status.upToDate`
// +kubebuilder:printcolumn:name=Differences,type=integer,JSONPath=`.status.differenceCount`
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=`.status.reason`
// +kubebuilder:printcolumn:name=Class,type=string,priority=1,JSONPath=`.status.class`
// +kubebuilder:printcolumn:name=Age,type=date,priority=1,JSONPath=`.metadata.creationTimestamp`
type TopologyReport struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The default keeps Flux and Argo CD from taking a new report for a ready one.
	// +kubebuilder:default={observedGeneration: 0}
	Status TopologyReportStatus `json:"status,omitempty"`
}

// TopologyReportList is a list of TopologyReports.
// +kubebuilder:object:root=true
type TopologyReportList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []TopologyReport `json:"items"`
}
