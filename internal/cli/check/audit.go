package check

import (
	"context"
	"maps"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/pager"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/internal/cli/manifest"
)

// ClusterSource stands for a live cluster where a file's name is shown.
const ClusterSource = "<cluster>"

// Audit checks what a cluster has stored. It only reads, and needs nothing of nodegate's there.
// The cluster's own policies count, unless one of the same name is given.
func Audit(ctx context.Context, cluster client.Client, given Policies, opts Options) *Report {
	var loaded manifest.Output[examined]
	var documents []*manifest.Document
	for i := range guardedKinds {
		kind := guardedKinds[i].GroupVersionKind
		listed, err := listStored(ctx, cluster, kind, opts.Progress.Step)
		if err != nil {
			loaded.Errors = append(loaded.Errors, &manifest.Error{File: ClusterSource, Message: "cannot list " + kind.Kind + " objects: " + err.Error()})
		}
		documents = append(documents, listed...)
	}
	policies := Policies{}
	for _, document := range documents {
		_ = policies.add(document) // A policy's faults show in its own result.
	}
	maps.Copy(policies, given)
	opts.Policies, opts.storedIn = policies.Set(), cluster

	opts.Progress.Stage("checking objects", len(documents))
	loaded.Values = make([]examined, len(documents))
	failures := make([]error, len(documents))
	inParallel(len(documents), func(i int) { loaded.Values[i], failures[i] = opts.examine(documents[i]) })
	for i, err := range failures {
		if err != nil {
			loaded.Errors = append(loaded.Errors, &manifest.Error{File: ClusterSource, Message: documents[i].Name + ": " + err.Error()})
		}
	}
	return opts.finish(ctx, loaded)
}

// listStored is empty for a kind that is not installed. It takes whatever version is served if nodegate's is not.
func listStored(ctx context.Context, cluster client.Client, kind runtimeschema.GroupVersionKind, step func()) ([]*manifest.Document, error) {
	served, err := cluster.RESTMapper().RESTMapping(kind.GroupKind(), kind.Version)
	if meta.IsNoMatchError(err) {
		served, err = cluster.RESTMapper().RESTMapping(kind.GroupKind())
	}
	if meta.IsNoMatchError(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	pages := pager.New(func(ctx context.Context, page metav1.ListOptions) (runtime.Object, error) {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(served.GroupVersionKind)
		return list, cluster.List(ctx, list, client.Limit(page.Limit), client.Continue(page.Continue))
	})
	var documents []*manifest.Document
	err = pages.EachListItem(ctx, metav1.ListOptions{}, func(item runtime.Object) error {
		object := item.(*unstructured.Unstructured)
		object.SetManagedFields(nil)
		encoded, err := object.MarshalJSON()
		documents = append(documents, manifest.Stored(ClusterSource, encoded))
		step()
		return err
	})
	return documents, err
}
