package plan

import (
	"context"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"github.com/nodegate/nodegate/internal/topology"
)

// snapshot reads a cluster as the manager reads its cache. A plan for a few Clusters asks
// for just their objects; a kind that is asked for often is listed once. Objects are shared.
type snapshot struct {
	cluster Cluster
	scheme  *runtime.Scheme
	// singleReads is how many reads of a kind come before its list.
	singleReads int64
	kinds       sync.Map
}

type kindKey struct {
	schema.GroupVersionKind
	loose bool
}

type listedKind struct {
	reads atomic.Int64
	once  sync.Once
	// Both are nil if the list failed, as for a user who may read one namespace only.
	byName    map[client.ObjectKey]client.Object
	byCluster map[client.ObjectKey][]runtime.Object
}

// listed is nil as long as single reads are the way.
func (s *snapshot) listed(ctx context.Context, like runtime.Object) *listedKind {
	gvk, err := apiutil.GVKForObject(like, s.scheme)
	if err != nil {
		return nil
	}
	gvk.Kind = strings.TrimSuffix(gvk.Kind, "List") + "List"
	_, loose := like.(runtime.Unstructured)
	known, _ := s.kinds.LoadOrStore(kindKey{gvk, loose}, &listedKind{})
	kind := known.(*listedKind)
	if kind.reads.Add(1) <= s.singleReads {
		return nil
	}
	kind.once.Do(func() {
		var list runtime.Object = &unstructured.UnstructuredList{}
		if !loose {
			list, err = s.scheme.New(gvk)
		}
		if err == nil {
			list.GetObjectKind().SetGroupVersionKind(gvk)
			kind.load(ctx, s.cluster, list.(client.ObjectList))
		}
	})
	if kind.byName == nil {
		return nil
	}
	return kind
}

func (k *listedKind) load(ctx context.Context, cluster Cluster, list client.ObjectList) {
	if cluster.List(ctx, list) != nil {
		return
	}
	k.byName, k.byCluster = map[client.ObjectKey]client.Object{}, map[client.ObjectKey][]runtime.Object{}
	_ = meta.EachListItem(list, func(item runtime.Object) error { // It is a list, and this returns no error.
		object := item.(client.Object)
		of := client.ObjectKey{Namespace: object.GetNamespace(), Name: topology.ClusterNameOf(object)}
		k.byName[client.ObjectKeyFromObject(object)], k.byCluster[of] = object, append(k.byCluster[of], object)
		return nil
	})
}

// Get reads one object.
func (s *snapshot) Get(ctx context.Context, key client.ObjectKey, object client.Object, _ ...client.GetOption) error {
	kind := s.listed(ctx, object)
	if kind == nil {
		return s.cluster.Get(ctx, key, object)
	}
	found := kind.byName[key]
	if found == nil {
		return apierrors.NewNotFound(schema.GroupResource{}, key.Name)
	}
	reflect.ValueOf(object).Elem().Set(reflect.ValueOf(found).Elem())
	return nil
}

// List serves topology.OfCluster, and otherwise lists the whole kind.
func (s *snapshot) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	opts := (&client.ListOptions{}).ApplyOptions(options)
	if opts.FieldSelector == nil {
		return s.cluster.List(ctx, list)
	}
	of := client.ObjectKey{Namespace: opts.Namespace, Name: opts.FieldSelector.Requirements()[0].Value}
	if kind := s.listed(ctx, list); kind != nil {
		return meta.SetList(list, kind.byCluster[of])
	}
	return s.cluster.List(ctx, list, client.InNamespace(of.Namespace), client.MatchingLabels{clusterv1.ClusterNameLabel: of.Name})
}
