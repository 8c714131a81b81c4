package karpenter

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// NodePool is a set of nodes that Karpenter may launch.
// +kubebuilder:object:root=true
type NodePool struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec NodePoolSpec `json:"spec,omitempty"`
}

// NodePoolSpec says what the pool's nodes are like.
type NodePoolSpec struct {
	Template NodeClaimTemplate `json:"template"`
	// Replicas is set on a static pool only.
	Replicas *int64 `json:"replicas,omitempty"`
}

// NodeClaimTemplate is copied into each NodeClaim.
type NodeClaimTemplate struct {
	Metadata NodeClaimTemplateMeta `json:"metadata,omitempty"`
	Spec     NodeClaimTemplateSpec `json:"spec"`
}

// NodeClaimTemplateMeta is what each node is labelled with.
type NodeClaimTemplateMeta struct {
	Labels map[string]string `json:"labels,omitempty"`
}

// Requirements are all that a node of the template must meet. Karpenter counts each label as one.
func (t *NodeClaimTemplate) Requirements() []corev1.NodeSelectorRequirement {
	requirements := slices.Clone(t.Spec.Requirements)
	for key, value := range t.Metadata.Labels {
		requirements = append(requirements, corev1.NodeSelectorRequirement{Key: key, Operator: corev1.NodeSelectorOpIn, Values: []string{value}})
	}
	return requirements
}

// NodeClaimTemplateSpec narrows the instances that a pool may use.
type NodeClaimTemplateSpec struct {
	NodeClassRef NodeClassReference `json:"nodeClassRef"`
	// Requirements may use Karpenter's own operators too, such as Gte.
	Requirements []corev1.NodeSelectorRequirement `json:"requirements,omitempty"`
}

// NodeClassReference names a node class of any provider.
type NodeClassReference struct {
	Group string `json:"group"`
	Kind  string `json:"kind"`
	Name  string `json:"name"`
}

// EC2NodeClass is the name referred to, or empty if the class is of another kind.
func (r NodeClassReference) EC2NodeClass() string {
	if r.Group != AWSGroupVersion.Group || r.Kind != "EC2NodeClass" {
		return ""
	}
	return r.Name
}

// NodePoolList is a list of NodePools.
// +kubebuilder:object:root=true
type NodePoolList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []NodePool `json:"items"`
}
