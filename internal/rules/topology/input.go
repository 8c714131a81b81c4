// Package topology holds the rules for Cluster API's Cluster and ClusterClass.
package topology

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
)

// Input is one object to judge, with what is known of the objects that it works with.
type Input struct {
	// Cluster is the object to judge. Where it is nil, Class is judged.
	Cluster *clusterv1.Cluster
	// Class, beside a Cluster, is that Cluster's class, or nil if unknown.
	Class *clusterv1.ClusterClass
	// Clusters are those known to use the Class that is judged.
	Clusters []*clusterv1.Cluster
	// Templates are what the references of the judged Class lead to, where they were looked up.
	Templates []NamedTemplate
	// Rendered is set where the class's patches were applied for the judged Cluster.
	Rendered *Rendered
	// Template is a provider's template, judged alone.
	Template *unstructured.Unstructured
}

// ClassOf names the Cluster's class. The name is empty for a Cluster without a topology.
func ClassOf(cluster *clusterv1.Cluster) types.NamespacedName {
	return cluster.GetClassKey()
}

// Paused reports whether Cluster API leaves a Cluster or ClusterClass alone, as during `clusterctl move`.
func Paused(object metav1.Object) bool {
	if cluster, ok := object.(*clusterv1.Cluster); ok && ptr.Deref(cluster.Spec.Paused, false) {
		return true
	}
	_, paused := object.GetAnnotations()[clusterv1.PausedAnnotation]
	return paused
}
