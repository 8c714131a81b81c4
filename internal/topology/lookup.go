package topology

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/runtime/schema"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// +kubebuilder:rbac:groups=cluster.x-k8s.io,resources=clusters;clusterclasses;machinedeployments;machinesets;machinepools;machines,verbs=get;list;watch
// +kubebuilder:rbac:groups=infrastructure.cluster.x-k8s.io;bootstrap.cluster.x-k8s.io;controlplane.cluster.x-k8s.io,resources=*,verbs=get;list;watch

const (
	byClass    = "spec.topology.classRef"
	byTemplate = "templateRef"
	byCluster  = "spec.clusterName"
)

// Indexer is the part of a kinds.Cache that Index needs.
type Indexer interface {
	Index(object client.Object, field string, extract client.IndexerFunc) error
}

// Members returns one object of each of Cluster API's own kinds that make up a Cluster.
func Members() []client.Object {
	return []client.Object{&clusterv1.MachineDeployment{}, &clusterv1.MachineSet{}, &clusterv1.MachinePool{}, &clusterv1.Machine{}}
}

// Index caches Cluster API's own kinds for the lookups in this file. It may be called again.
func Index(cache Indexer) error {
	err := errors.Join(
		cache.Index(&clusterv1.Cluster{}, byClass, func(object client.Object) []string {
			return []string{object.(*clusterv1.Cluster).GetClassKey().String()}
		}),
		cache.Index(&clusterv1.ClusterClass{}, byTemplate, func(object client.Object) (keys []string) {
			for _, ref := range References(object.(*clusterv1.ClusterClass)) {
				keys = append(keys, templateKey(schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind), ref.Name))
			}
			return keys
		}),
	)
	for _, member := range Members() {
		err = errors.Join(err, cache.Index(member, byCluster, func(object client.Object) []string { return []string{ClusterNameOf(object)} }))
	}
	return err
}

func templateKey(gvk schema.GroupVersionKind, name string) string {
	return gvk.GroupKind().String() + "/" + name
}

// ClusterNameOf names the Cluster that an object is part of. It prefers the spec, since a label can be edited.
func ClusterNameOf(object client.Object) string {
	switch member := object.(type) {
	case *clusterv1.MachineDeployment:
		return member.Spec.ClusterName
	case *clusterv1.MachineSet:
		return member.Spec.ClusterName
	case *clusterv1.MachinePool:
		return member.Spec.ClusterName
	case *clusterv1.Machine:
		return member.Spec.ClusterName
	default:
		return object.GetLabels()[clusterv1.ClusterNameLabel]
	}
}

// OfCluster selects a Cluster's members, at a cost that does not depend on the other Clusters.
func OfCluster(cluster *clusterv1.Cluster) []client.ListOption {
	return []client.ListOption{client.InNamespace(cluster.Namespace), client.MatchingFields{byCluster: cluster.Name}, client.UnsafeDisableDeepCopy}
}

// ClustersOf lists the Clusters, of any namespace, that use a class. The caller must not change them.
func ClustersOf(ctx context.Context, cache client.Reader, class client.ObjectKey) ([]*clusterv1.Cluster, error) {
	var list clusterv1.ClusterList
	err := cache.List(ctx, &list, client.MatchingFields{byClass: class.String()}, client.UnsafeDisableDeepCopy)
	return pointersTo(list.Items), err
}

// ClassesUsing lists the classes that name a template. The caller must not change them.
func ClassesUsing(ctx context.Context, cache client.Reader, template client.Object) ([]*clusterv1.ClusterClass, error) {
	var list clusterv1.ClusterClassList
	key := templateKey(template.GetObjectKind().GroupVersionKind(), template.GetName())
	err := cache.List(ctx, &list, client.InNamespace(template.GetNamespace()), client.MatchingFields{byTemplate: key}, client.UnsafeDisableDeepCopy)
	return pointersTo(list.Items), err
}

func pointersTo[T any](items []T) []*T {
	pointers := make([]*T, len(items))
	for i := range items {
		pointers[i] = &items[i]
	}
	return pointers
}
