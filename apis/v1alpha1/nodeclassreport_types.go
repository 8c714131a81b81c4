package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// NodeClassReportStatus is the status of the EC2NodeClass of the same name.
type NodeClassReportStatus struct {
	NodeClassStatus `json:",inline"`

	// SourceGeneration is the generation of the EC2NodeClass that the status describes.
	SourceGeneration int64 `json:"sourceGeneration,omitempty"`
}

// NodeClassReport is nodegate's view of the EC2NodeClass of the same name, which owns it.
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,categories=nodegate
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type NodeClassReport struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Status NodeClassReportStatus `json:"status,omitempty"`
}

// NodeClassReportList is a list of NodeClassReports.
// +kubebuilder:object:root=true
type NodeClassReportList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []NodeClassReport `json:"items"`
}
