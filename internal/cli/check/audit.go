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
func Audit(ctx context.Context, cluster client.Client, given Policies, opts Options) Source {
	return func(emit func(*Result)) *Report {
		report := &Report{}
		opts.finish(ctx, report, opts.examineStored(ctx, cluster, given, report), emit)
		return report
	}
}

// examineStored adds to the report's errors what it cannot list or read.
func (o *Options) examineStored(ctx context.Context, cluster client.Client, given Policies, report *Report) []examined {
	var documents []*manifest.Document
	for i := range guardedKinds {
		kind := guardedKinds[i].GroupVersionKind
		listed, err := listStored(ctx, cluster, kind, o.Progress.Step)
		if err != nil {
			report.Errors = append(report.Errors, &manifest.Error{File: ClusterSource, Message: "cannot list " + kind.Kind + " objects: " + err.Error()})
		}
		documents = append(documents, listed...)
	}
	policies := Policies{}
	for _, document := range documents {
		_ = policies.add(document) // A policy's faults show in its own result.
	}
	maps.Copy(policies, given)
	o.Policies, o.storedIn = policies.Set(), cluster

	o.Progress.Stage("checking objects", len(documents))
	all := make([]examined, len(documents))
	failures := make([]error, len(documents))
	inParallel(len(documents), func(i int) { all[i], failures[i] = o.examine(documents[i]) })
	for i, err := range failures {
		if err != nil {
			report.Errors = append(report.Errors, &manifest.Error{File: ClusterSource, Message: documents[i].Name + ": " + err.Error()})
		}
	}
	return all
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
	// Discovery still names a kind for a moment after its CRD has gone.
	return documents, client.IgnoreNotFound(err)
}
