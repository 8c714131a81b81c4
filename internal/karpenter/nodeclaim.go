package karpenter

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Labels that Karpenter puts on NodeClaims and Nodes.
const (
	LabelNodePool            = "karpenter.sh/nodepool"
	LabelCapacityReservation = "karpenter.k8s.aws/capacity-reservation-id"
)

// TaintDisrupted marks a Node that Karpenter is removing.
const TaintDisrupted = "karpenter.sh/disrupted"

// ImageLabels are the labels by which an AMI's requirements pick its instances.
var ImageLabels = [...]string{
	corev1.LabelArchStable, corev1.LabelOSStable, corev1.LabelWindowsBuild,
	"karpenter.k8s.aws/instance-gpu-count", "karpenter.k8s.aws/instance-accelerator-count",
}

// NodeClaim is one instance that Karpenter has asked for.
// +kubebuilder:object:root=true
type NodeClaim struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   NodeClaimSpec   `json:"spec,omitempty"`
	Status NodeClaimStatus `json:"status,omitempty"`
}

// NodeClaimSpec leaves out the requirements, which list hundreds of instance types.
type NodeClaimSpec struct {
	NodeClassRef NodeClassReference `json:"nodeClassRef"`
}

// NodeClaimStatus describes the instance, once it is launched.
type NodeClaimStatus struct {
	ImageID    string      `json:"imageID,omitempty"`
	ProviderID string      `json:"providerID,omitempty"`
	NodeName   string      `json:"nodeName,omitempty"`
	Conditions []Condition `json:"conditions,omitempty"`
}

// The steps by which a NodeClaim becomes a usable node.
const (
	ConditionLaunched    = "Launched"
	ConditionRegistered  = "Registered"
	ConditionInitialized = "Initialized"
)

// Condition leaves out the message, which can quote anything.
type Condition struct {
	Type   string                 `json:"type"`
	Status metav1.ConditionStatus `json:"status"`
	Reason string                 `json:"reason,omitempty"`
}

// Awaits reports whether the claim says that it has yet to pass a step, and why.
func (s *NodeClaimStatus) Awaits(step string) (reason string, waiting bool) {
	for _, condition := range s.Conditions {
		if condition.Type == step && condition.Status != metav1.ConditionTrue {
			return condition.Reason, true
		}
	}
	return "", false
}

// NodeClaimList is a list of NodeClaims.
// +kubebuilder:object:root=true
type NodeClaimList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []NodeClaim `json:"items"`
}

var keptLabels = append(ImageLabels[:], LabelNodePool, LabelCapacityReservation, corev1.LabelTopologyZone)

// Strip keeps only what nodegate reads.
func (c *NodeClaim) Strip() {
	labels := map[string]string{}
	for _, key := range keptLabels {
		if value, has := c.Labels[key]; has {
			labels[key] = value
		}
	}
	c.Labels = labels
	c.Annotations, c.OwnerReferences, c.Finalizers = nil, nil, nil
	var waiting []Condition
	for _, condition := range c.Status.Conditions {
		if condition.Status != metav1.ConditionTrue {
			waiting = append(waiting, condition)
		}
	}
	c.Status.Conditions = waiting
}
