package plan

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/version"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"github.com/nodegate/nodegate/internal/cli/manifest"
	"github.com/nodegate/nodegate/internal/scheme"
)

// Dump stands in for a cluster with what `kubectl get -o yaml` printed of it.
type Dump struct {
	scheme  *runtime.Scheme
	version *version.Version
	kinds   map[schema.GroupKind]map[client.ObjectKey]*manifest.Document
}

// NewDump indexes the documents. Of an object that is there twice, the last counts.
func NewDump(documents []*manifest.Document, kubernetes *version.Version) *Dump {
	dump := &Dump{scheme: scheme.New(), version: kubernetes, kinds: map[schema.GroupKind]map[client.ObjectKey]*manifest.Document{}}
	for _, document := range documents {
		kind := kindOf(document).GroupKind()
		if dump.kinds[kind] == nil {
			dump.kinds[kind] = map[client.ObjectKey]*manifest.Document{}
		}
		dump.kinds[kind][client.ObjectKey{Namespace: document.Namespace, Name: document.Name}] = document
	}
	return dump
}

func kindOf(document *manifest.Document) schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(document.APIVersion, document.Kind)
}

// Get decodes one object.
func (d *Dump) Get(_ context.Context, key client.ObjectKey, object client.Object, _ ...client.GetOption) error {
	gvk, err := apiutil.GVKForObject(object, d.scheme)
	if err != nil {
		return err
	}
	document := d.kinds[gvk.GroupKind()][key]
	if document == nil {
		return apierrors.NewNotFound(schema.GroupResource{Group: gvk.Group, Resource: gvk.Kind}, key.Name)
	}
	return decode(document, object)
}

// List decodes every object of a kind, in no fixed order. It takes no options.
func (d *Dump) List(_ context.Context, list client.ObjectList, options ...client.ListOption) error {
	gvk, err := apiutil.GVKForObject(list, d.scheme)
	if err != nil {
		return err
	}
	var items [][]byte
	for _, document := range d.kinds[schema.GroupKind{Group: gvk.Group, Kind: strings.TrimSuffix(gvk.Kind, "List")}] {
		if err := checkVersion(document); err != nil {
			return err
		}
		if kindOf(document).Version == gvk.Version {
			items = append(items, document.JSON())
		}
	}
	whole := fmt.Appendf(nil, `{"apiVersion":%q,"kind":%q,"items":[%s]}`, gvk.GroupVersion(), gvk.Kind, bytes.Join(items, []byte(",")))
	if json.Unmarshal(whole, list) != nil {
		return fmt.Errorf("a %s in the dump has a value of the wrong type", strings.TrimSuffix(gvk.Kind, "List"))
	}
	if len(options) > 0 {
		return errors.New("a dump is listed whole")
	}
	return nil
}

// Namespace is the one that holds all of the dump's Clusters, or else "default".
func (d *Dump) Namespace() string {
	namespaces := sets.New[string]()
	for key := range d.kinds[clusterv1.GroupVersion.WithKind(clusterv1.ClusterKind).GroupKind()] {
		namespaces.Insert(key.Namespace)
	}
	if len(namespaces) != 1 {
		return metav1.NamespaceDefault
	}
	return namespaces.UnsortedList()[0]
}

// DryRun has no server to ask.
func (*Dump) DryRun(context.Context, *unstructured.Unstructured) error { return nil }

// KubernetesVersion is what the user said it is.
func (d *Dump) KubernetesVersion() *version.Version { return d.version }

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
