package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

const (
	// FleetReportName is the name of the only FleetReport.
	FleetReportName = "cluster"

	// ConditionGroupsDiscovered says whether Auto Scaling groups can be found by tag. It does not feed Ready.
	ConditionGroupsDiscovered = "AutoScalingGroupsDiscovered"

	// ReasonGroupsNotReady says that some group has a problem.
	ReasonGroupsNotReady = "GroupsNotReady"
)

// GroupCounts puts each node group in exactly one class.
type GroupCounts struct {
	Total int32 `json:"total"`
	Ready int32 `json:"ready"`
	// Changing groups are scaling up, starting nodes or being deleted, with nothing amiss.
	Changing int32 `json:"changing"`
	// Troubled groups are not ready for any other reason.
	Troubled int32 `json:"troubled"`
	// Unknown groups are stale, or have not been seen yet.
	Unknown int32 `json:"unknown"`
}

// FleetReportStatus is the totals.
type FleetReportStatus struct {
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// Reason is the cause while Ready is not True.
	Reason string `json:"reason,omitempty"`

	// Nodes counts this cluster's Nodes, in a group or not. Those of Cluster API's workload clusters are left out.
	Nodes *NodeCounts `json:"nodes,omitempty"`
	// UngroupedNodes are in no monitored Auto Scaling group or NodePool.
	// +optional
	UngroupedNodes int32        `json:"ungroupedNodes"`
	Groups         *GroupCounts `json:"groups,omitempty"`
	// Current is the sum, over all groups, of the nodes that are past starting.
	// +optional
	Current int32 `json:"current"`
	// Target is the sum of the groups' targets.
	// +optional
	Target int32 `json:"target"`
	// NodesOnOutdatedAMI run an AMI that is deprecated, or that their class no longer selects.
	NodesOnOutdatedAMI int32    `json:"nodesOnOutdatedAMI,omitempty"`
	ScaleUp            Activity `json:"scaleUp,omitempty,omitzero"`
	ScaleDown          Activity `json:"scaleDown,omitempty,omitzero"`
}

// FleetReport sums up every node and node group. There is one, named "cluster".
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,categories=nodegate
// +kubebuilder:subresource:status
// +kubebuilder:validation:XValidation:rule="self.metadata.name == 'cluster'",message="the only FleetReport is named cluster"
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=Healthy,type=string,JSONPath=`.status.conditions[?(@.type=="Healthy")].status`
// +kubebuilder:printcolumn:name=Nodes,type=integer,JSONPath=`.status.nodes.registered`
// +kubebuilder:printcolumn:name=Unready,type=integer,JSONPath=`.status.nodes.unready`
// +kubebuilder:printcolumn:name=Groups,type=integer,JSONPath=`.status.groups.total`
// +kubebuilder:printcolumn:name=Troubled,type=integer,JSONPath=`.status.groups.troubled`
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=`.status.reason`
type FleetReport struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The default keeps Flux and Argo CD from taking a new report for a ready one.
	// +kubebuilder:default={observedGeneration: 0}
	Status FleetReportStatus `json:"status,omitempty"`
}

// FleetReportList is a list of FleetReports.
// +kubebuilder:object:root=true
type FleetReportList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []FleetReport `json:"items"`
}
