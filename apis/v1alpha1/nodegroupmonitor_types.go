package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

const (
	// LabelDiscovered is "true" on a NodeGroupMonitor that nodegate made, and will delete when its group goes.
	LabelDiscovered = "nodegate.io/discovered"
	// LabelLaunchClass names the LaunchClass of a group's nodes. On an Auto Scaling group it is a tag.
	LabelLaunchClass = "nodegate.io/launch-class"
)

// SourceKind is a kind of node group.
// +kubebuilder:validation:Enum=AutoScalingGroup;MachineDeployment;MachinePool;NodePool
type SourceKind string

// The kinds of node group.
const (
	SourceAutoScalingGroup  SourceKind = "AutoScalingGroup"
	SourceMachineDeployment SourceKind = "MachineDeployment"
	SourceMachinePool       SourceKind = "MachinePool"
	SourceNodePool          SourceKind = "NodePool"
)

// ClusterAPI is true of the kinds that are namespaced, and whose Nodes are in a workload cluster.
func (k SourceKind) ClusterAPI() bool { return k == SourceMachineDeployment || k == SourceMachinePool }

// GroupSource names a node group.
type GroupSource struct {
	Kind SourceKind `json:"kind"`
	// Namespace is required for a MachineDeployment or MachinePool, and for those only.
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace,omitempty"`
	// Name is the group's own name.
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:Pattern=`^[^\x00-\x1f\x7f]+$`
	Name string `json:"name"`
}

// Path is the name, after the namespace if there is one.
func (s GroupSource) Path() string {
	if s.Namespace == "" {
		return s.Name
	}
	return s.Namespace + "/" + s.Name
}

func (s GroupSource) String() string { return string(s.Kind) + " " + s.Path() }

// Thresholds say how much trouble a group may have. A duration reads like "90s" or "1h30m".
type Thresholds struct {
	// ToleratedUnready is how many nodes a healthy group may always lack. The default is 3.
	// +kubebuilder:validation:Minimum=0
	ToleratedUnready *int32 `json:"toleratedUnready,omitempty"`
	// MaxUnreadyPercent is the share of its nodes that a healthy group may lack beyond that. The default is 45.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	MaxUnreadyPercent *int32 `json:"maxUnreadyPercent,omitempty"`
	// ProvisioningTimeout is how long a scale-up, or an instance's registration, may take. The default is 15m.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:Pattern=`^([0-9]{1,5}(\.[0-9]{1,9})?(h|m|s|ms)){1,4}$`
	ProvisioningTimeout *metav1.Duration `json:"provisioningTimeout,omitempty"`
	// StartupTimeout is how long a new Node may take to become ready. The default is 15m.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:Pattern=`^([0-9]{1,5}(\.[0-9]{1,9})?(h|m|s|ms)){1,4}$`
	StartupTimeout *metav1.Duration `json:"startupTimeout,omitempty"`
	// InitialBackoff is the first backoff after a failed scale-up. The default is 5m.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:Pattern=`^([0-9]{1,5}(\.[0-9]{1,9})?(h|m|s|ms)){1,4}$`
	InitialBackoff *metav1.Duration `json:"initialBackoff,omitempty"`
	// MaxBackoff is where the backoff stops doubling. The default is 30m.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:Pattern=`^([0-9]{1,5}(\.[0-9]{1,9})?(h|m|s|ms)){1,4}$`
	MaxBackoff *metav1.Duration `json:"maxBackoff,omitempty"`
	// BackoffReset is how long after the last failure all of them are forgotten. The default is 3h.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:Pattern=`^([0-9]{1,5}(\.[0-9]{1,9})?(h|m|s|ms)){1,4}$`
	BackoffReset *metav1.Duration `json:"backoffReset,omitempty"`
}

// NodeGroupMonitorSpec says which group to watch, and by what measure.
type NodeGroupMonitorSpec struct {
	// Source cannot be changed, since status remembers the group's past.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="the source cannot be changed: create another NodeGroupMonitor"
	Source GroupSource `json:"source"`
	// LaunchClass is the class that the group's nodes come from. Left out, it is the one in
	// the group's nodegate.io/launch-class tag or label. A NodePool names its own class.
	// +kubebuilder:validation:MaxLength=253
	LaunchClass string     `json:"launchClass,omitempty"`
	Thresholds  Thresholds `json:"thresholds,omitempty,omitzero"`
}

// NodeGroupMonitor holds the health of one node group. It never scales or deletes anything.
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,categories=nodegate
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=Healthy,type=string,JSONPath=`.status.conditions[?(@.type=="Healthy")].status`
// +kubebuilder:printcolumn:name=Nodes,type=integer,description="Ready nodes",JSONPath=`.status.nodes.ready`
// +kubebuilder:printcolumn:name=Target,type=integer,JSONPath=`.status.target`
// +kubebuilder:printcolumn:name=Scale-Up,type=string,JSONPath=`.status.scaleUp.state`
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=`.status.reason`
// +kubebuilder:printcolumn:name=Unready,type=integer,priority=1,JSONPath=`.status.nodes.unready`
// +kubebuilder:printcolumn:name=Never-Registered,type=integer,priority=1,JSONPath=`.status.nodes.longUnregistered`
// +kubebuilder:printcolumn:name=Class,type=string,priority=1,JSONPath=`.status.nodeClass.name`
// +kubebuilder:printcolumn:name=Age,type=date,priority=1,JSONPath=`.metadata.creationTimestamp`
type NodeGroupMonitor struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec NodeGroupMonitorSpec `json:"spec"`
	// The default keeps Flux and Argo CD from taking a new object for a ready one.
	// +kubebuilder:default={observedGeneration: 0}
	Status NodeGroupStatus `json:"status,omitempty,omitzero"`
}

// Discovered reports whether nodegate made the monitor.
func (m *NodeGroupMonitor) Discovered() bool { return m.Labels[LabelDiscovered] == "true" }

// NodeGroupMonitorList is a list of NodeGroupMonitors.
// +kubebuilder:object:root=true
type NodeGroupMonitorList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []NodeGroupMonitor `json:"items"`
}
