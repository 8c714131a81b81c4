package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ConditionBlueprintResolved says whether a ClusterClass and every template that it names were found.
const ConditionBlueprintResolved = "BlueprintResolved"

// Reasons why an object could not be read. The first three say that it is certainly absent.
const (
	ReasonTemplateNotSet   = "TemplateNotSet"
	ReasonTemplateNotFound = "TemplateNotFound"
	ReasonUnknownKind      = "UnknownKind"
	ReasonForbidden        = "Forbidden"
	ReasonNotListed        = "NotListed"
	ReasonReadFailed       = "ReadFailed"
)

// TemplateRole says what a ClusterClass makes from a template.
type TemplateRole string

// The roles of a class's templates.
const (
	RoleInfrastructureCluster TemplateRole = "InfrastructureCluster"
	RoleControlPlane          TemplateRole = "ControlPlane"
	RoleControlPlaneMachine   TemplateRole = "ControlPlaneMachine"
	RoleDeploymentMachine     TemplateRole = "DeploymentMachine"
	RoleDeploymentBootstrap   TemplateRole = "DeploymentBootstrap"
	RolePoolInfrastructure    TemplateRole = "PoolInfrastructure"
	RolePoolBootstrap         TemplateRole = "PoolBootstrap"
)

// TemplateStatus is one template reference of a ClusterClass.
type TemplateStatus struct {
	// Field is the path of the reference in the class.
	Field string       `json:"field"`
	Role  TemplateRole `json:"role"`
	// WorkerClass is set for the templates of a deployment or pool class.
	WorkerClass string `json:"workerClass,omitempty"`
	APIVersion  string `json:"apiVersion,omitempty"`
	Kind        string `json:"kind,omitempty"`
	Name        string `json:"name,omitempty"`
	Resolved    bool   `json:"resolved"`
	// Reason says why the template is not resolved.
	Reason string `json:"reason,omitempty"`
}

// GroupKind says what holds a group of machines.
type GroupKind string

// The kinds of group.
const (
	GroupControlPlane GroupKind = "ControlPlane"
	GroupDeployment   GroupKind = "MachineDeployment"
	GroupPool         GroupKind = "MachinePool"
)

// BlueprintGroup is the control plane or a worker class of a ClusterClass.
type BlueprintGroup struct {
	Kind        GroupKind `json:"kind"`
	WorkerClass string    `json:"workerClass,omitempty"`
	// Labels are the keys that the class sets on the group. The list is capped.
	// +listType=atomic
	Labels []string `json:"labels,omitempty"`
	// Annotations are the keys that the class sets on the group. The list is capped.
	// +listType=atomic
	Annotations []string `json:"annotations,omitempty"`
	// KeysOmitted counts the labels and annotations past the caps.
	KeysOmitted int32        `json:"keysOmitted,omitempty"`
	HealthCheck *HealthCheck `json:"healthCheck,omitempty"`
}

// HealthCheck sums up the MachineHealthCheck that a class gives a group.
type HealthCheck struct {
	NodeStartupTimeoutSeconds *int32 `json:"nodeStartupTimeoutSeconds,omitempty"`
	// NodeConditions counts the Node conditions that make a machine unhealthy.
	NodeConditions int32 `json:"nodeConditions,omitempty"`
	// MachineConditions counts the Machine conditions that make a machine unhealthy.
	MachineConditions int32 `json:"machineConditions,omitempty"`
}

// ReportStatus is what the reports on Cluster API's objects share.
type ReportStatus struct {
	// ObservedGeneration is the generation of the report that the status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration"`
	// SourceGeneration is the generation of the object that the status describes.
	SourceGeneration int64 `json:"sourceGeneration,omitempty"`
	// Reason is that of the first condition that keeps the report from being ready.
	Reason string `json:"reason,omitempty"`
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	Audit `json:",inline"`
}

// BlueprintReportStatus is the status of the ClusterClass of the same name.
type BlueprintReportStatus struct {
	ReportStatus `json:",inline"`

	// Resolved is the templates found, of those named, such as 6/7.
	Resolved string `json:"resolved,omitempty"`
	// Templates lists every reference. The class's schema bounds their number.
	// +listType=atomic
	Templates []TemplateStatus `json:"templates,omitempty"`
	// +listType=atomic
	Groups []BlueprintGroup `json:"groups,omitempty"`
	// ClusterCount counts the Clusters, of any namespace, that use the class.
	// +optional
	ClusterCount int32 `json:"clusterCount"`
	// Clusters are those Clusters, as namespace/name. The list is capped.
	// +listType=atomic
	Clusters []string `json:"clusters,omitempty"`
	// ClustersOmitted counts the Clusters past the cap.
	ClustersOmitted int32 `json:"clustersOmitted,omitempty"`
}

// BlueprintReport is nodegate's view of the ClusterClass of the same name, which owns it.
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=nodegate
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=Templates,type=string,JSONPath=`.status.resolved`
// +kubebuilder:printcolumn:name=Clusters,type=integer,JSONPath=`.status.clusterCount`
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=`.status.reason`
// +kubebuilder:printcolumn:name=Age,type=date,priority=1,JSONPath=`.metadata.creationTimestamp`
type BlueprintReport struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The default keeps Flux and Argo CD from taking a new report for a ready one.
	// +kubebuilder:default={observedGeneration: 0}
	Status BlueprintReportStatus `json:"status,omitempty"`
}

// BlueprintReportList is a list of BlueprintReports.
// +kubebuilder:object:root=true
type BlueprintReportList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []BlueprintReport `json:"items"`
}
