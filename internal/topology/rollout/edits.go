package rollout

import (
	"context"
	"errors"
	"maps"
	"reflect"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/internal/topology"
)

// Edit is one object before and after a change. Before is nil for a new one.
type Edit struct {
	Before, After *unstructured.Unstructured
}

// Changes reports whether the edit touches anything that Cluster API reads.
func (e Edit) Changes() bool {
	return e.Before == nil || !reflect.DeepEqual(e.Before.Object["spec"], e.After.Object["spec"]) ||
		!maps.Equal(e.Before.GetLabels(), e.After.GetLabels()) || !maps.Equal(e.Before.GetAnnotations(), e.After.GetAnnotations())
}

// Owned reports whether an object was made for a Cluster by its topology.
func Owned(object *unstructured.Unstructured) bool {
	_, owned := object.GetLabels()[clusterv1.ClusterTopologyOwnedLabel]
	return owned && object.GroupVersionKind().GroupKind() != clusterKind
}

var (
	clusterKind = clusterv1.GroupVersion.WithKind(clusterv1.ClusterKind).GroupKind()
	classKind   = clusterv1.GroupVersion.WithKind(clusterv1.ClusterClassKind).GroupKind()
)

type objectID struct {
	kind schema.GroupKind
	client.ObjectKey
}

// edits indexes a change.
type edits struct {
	byID map[objectID]Edit
	// direct holds, by Cluster, the edits of its own objects.
	direct map[client.ObjectKey][]Edit
	// clusters are those that the change names, and shared is whether it can reach others.
	clusters []client.ObjectKey
	shared   bool
}

func index(all []Edit) *edits {
	e := &edits{byID: map[objectID]Edit{}, direct: map[client.ObjectKey][]Edit{}}
	for _, edit := range all {
		id := objectID{edit.After.GroupVersionKind().GroupKind(), client.ObjectKeyFromObject(edit.After)}
		e.byID[id] = edit
		switch {
		case id.kind == clusterKind:
			e.clusters = append(e.clusters, id.ObjectKey)
		case edit.Before != nil && Owned(edit.Before):
			cluster := client.ObjectKey{Namespace: id.Namespace, Name: topology.ClusterNameOf(edit.Before)}
			e.clusters = append(e.clusters, cluster)
			if edit.Changes() {
				e.direct[cluster] = append(e.direct[cluster], edit)
			}
		default:
			e.shared = true
		}
	}
	return e
}

// view is the cluster on one side of the change.
type view struct {
	client.Reader
	edits *edits
	side  func(Edit) *unstructured.Unstructured
}

// Get serves provider objects, Clusters and ClusterClasses.
func (v view) Get(ctx context.Context, key client.ObjectKey, object client.Object, opts ...client.GetOption) error {
	id := objectID{object.GetObjectKind().GroupVersionKind().GroupKind(), key}
	switch object.(type) {
	case *clusterv1.Cluster:
		id.kind = clusterKind
	case *clusterv1.ClusterClass:
		id.kind = classKind
	}
	edited := v.side(v.edits.byID[id])
	if edited == nil {
		return v.Reader.Get(ctx, key, object, opts...)
	}
	if loose, ok := object.(*unstructured.Unstructured); ok {
		if loose.GetAPIVersion() != edited.GetAPIVersion() {
			return errors.New("the change has it at another API version than the class names")
		}
		loose.Object = edited.Object
		return nil
	}
	if runtime.DefaultUnstructuredConverter.FromUnstructured(edited.Object, object) != nil {
		return errors.New("it has a value of the wrong type") // The converter's own error may quote it.
	}
	return nil
}
