package plan

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/version"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/internal/cli/manifest"
)

// Dump stands in for a cluster with what `kubectl get -o yaml` printed of it.
type Dump struct {
	version *version.Version
	kinds   map[schema.GroupKind]kindStore
}

// LoadDump keeps of each object only what a plan reads. With any error, the dump is incomplete.
func LoadDump(in manifest.Input, kubernetes *version.Version) (*Dump, []*manifest.Error) {
	loaded := manifest.Map(in, func(document *manifest.Document) (*record, error) { return newRecord(document), nil })
	byKind := map[schema.GroupKind][]*record{}
	for _, r := range loaded.Values {
		kind := r.kind.Value().GroupKind()
		byKind[kind] = append(byKind[kind], r)
	}
	dump := &Dump{version: kubernetes, kinds: map[schema.GroupKind]kindStore{}}
	for kind, records := range byKind {
		dump.kinds[kind] = newKindStore(records)
	}
	return dump, loaded.Errors
}

// Get decodes one object.
func (d *Dump) Get(_ context.Context, key client.ObjectKey, object client.Object, _ ...client.GetOption) error {
	gvk, err := itemKind(object)
	if err != nil {
		return err
	}
	return d.kinds[gvk.GroupKind()].get(gvk, key, object)
}

// List decodes one Cluster's objects of a kind, or else all of them.
func (d *Dump) List(_ context.Context, list client.ObjectList, options ...client.ListOption) error {
	gvk, err := itemKind(list)
	if err != nil {
		return err
	}
	return d.kinds[gvk.GroupKind()].list(gvk, list, options)
}

// Namespace is the one that holds all of the dump's Clusters, or else "default".
func (d *Dump) Namespace() string {
	namespaces := sets.New[string]()
	for key := range d.kinds[clusterv1.GroupVersion.WithKind(clusterv1.ClusterKind).GroupKind()].byName {
		namespaces.Insert(key.Namespace)
	}
	if len(namespaces) != 1 {
		return metav1.NamespaceDefault
	}
	return namespaces.UnsortedList()[0]
}

// DryRun has no server to ask.
func (*Dump) DryRun(_ context.Context, _, _ *unstructured.Unstructured) error { return nil }

// KubernetesVersion is what the user said it is.
func (d *Dump) KubernetesVersion() *version.Version { return d.version }

func kindOf(document *manifest.Document) schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(document.APIVersion, document.Kind)
}

// decode drops the decoder's error, which may quote a secret.
func decode[T any](document *manifest.Document, into T) error {
	if json.Unmarshal(document.JSON(), into) != nil {
		return unreadable(document, "has a value of the wrong type. `nodegate check` finds it")
	}
	return nil
}

func unreadable(document *manifest.Document, problem string) error {
	return &manifest.Error{File: document.File, Line: document.Line(), Message: "the object " + problem}
}
