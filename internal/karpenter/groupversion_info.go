// Package karpenter holds the parts of Karpenter's kinds that nodegate reads.
// The types drop unknown fields, so they must never be written back.
// +kubebuilder:object:generate=true
// +kubebuilder:skip
package karpenter

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// AWSGroupVersion is the API of EC2NodeClass.
var AWSGroupVersion = schema.GroupVersion{Group: "karpenter.k8s.aws", Version: "v1"}

// GroupVersion is the API of NodePool and NodeClaim.
var GroupVersion = schema.GroupVersion{Group: "karpenter.sh", Version: "v1"}

// AddToScheme registers the kinds of this package.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(AWSGroupVersion, &EC2NodeClass{}, &EC2NodeClassList{})
	metav1.AddToGroupVersion(scheme, AWSGroupVersion)
	scheme.AddKnownTypes(GroupVersion, &NodePool{}, &NodePoolList{}, &NodeClaim{}, &NodeClaimList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
