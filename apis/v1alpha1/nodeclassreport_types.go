package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// NodeClassReportStatus is the status of the EC2NodeClass of the same name.
type NodeClassReportStatus struct {
	NodeClassStatus `json:",inline"`

	// SourceGeneration is the generation of the EC2NodeClass that the status describes.
	SourceGeneration int64 `json:"sourceGeneration,omitempty"`
	// KarpenterAMIs are the ids of the AMIs that Karpenter launches with now. It caches an alias
	// for a day, so a difference from amis is advance notice of a rollout.
	// +listType=atomic
	KarpenterAMIs []string `json:"karpenterAMIs,omitempty"`
}

// NodeClassReport is nodegate's view of the EC2NodeClass of the same name, which owns it.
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
type NodeClassReport struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// The default keeps Flux and Argo CD from taking a new report for a ready one.
	// +kubebuilder:default={observedGeneration: 0}
	Status NodeClassReportStatus `json:"status,omitempty"`
}

// NodeClassReportList is a list of NodeClassReports.
// +kubebuilder:object:root=true
type NodeClassReportList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []NodeClassReport `json:"items"`
}
