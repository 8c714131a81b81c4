package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// LaunchClassSpec is an EC2NodeClass spec, for this cluster or another.
type LaunchClassSpec struct {
	NodeClassSpec `json:",inline"`

	// KubernetesVersion is the major.minor that the nodes will run, such as "1.34".
	// Left out, it is this cluster's version.
	KubernetesVersion string `json:"kubernetesVersion,omitempty"`
}

// LaunchClass describes nodes as an EC2NodeClass does, and resolves them without Karpenter.
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,categories=nodegate
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=AMIs,type=integer,JSONPath=`.status.amiCount`
// +kubebuilder:printcolumn:name=Deprecates,type=string,JSONPath=`.status.deprecates`
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=`.status.reason`
// +kubebuilder:printcolumn:name=Synced,type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Synced")].status`
// +kubebuilder:printcolumn:name=Kubernetes,type=string,priority=1,JSONPath=`.status.kubernetesVersion`
// +kubebuilder:printcolumn:name=Age,type=date,priority=1,JSONPath=`.metadata.creationTimestamp`
type LaunchClass struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec LaunchClassSpec `json:"spec"`
	// The default keeps Flux and Argo CD from taking a new object for a ready one.
	// +kubebuilder:default={"observedGeneration":0}
	Status NodeClassStatus `json:"status,omitempty"`
}

// LaunchClassList is a list of LaunchClasses.
// +kubebuilder:object:root=true
type LaunchClassList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []LaunchClass `json:"items"`
}
