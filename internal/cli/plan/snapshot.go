package plan

import (
	"context"
	"sync"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/runtime/schema"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// singleReads is how many reads of a kind come before its list.
const singleReads = 8

// snapshot reads a live cluster as the manager reads its cache. A plan for a
// few Clusters asks for just their objects; a kind that is asked for often is listed once.
type snapshot struct {
	live  *Live
	kinds sync.Map
}

type listedKind struct {
	reads atomic.Int64
	list  func() (kindStore, error)
}

func (s *snapshot) kind(ctx context.Context, gvk schema.GroupVersionKind) *listedKind {
	kind, _ := s.kinds.LoadOrStore(gvk, &listedKind{list: sync.OnceValues(func() (kindStore, error) {
		records, err := s.live.records(ctx, gvk)
		return newKindStore(records), err
	})})
	return kind.(*listedKind)
}

// listed is false as long as single reads are the way, which is always for a user who may read one namespace only.
func (k *listedKind) listed() (kindStore, bool) {
	if k.reads.Add(1) <= singleReads {
		return kindStore{}, false
	}
	store, err := k.list()
	return store, err == nil
}

// Get reads one object.
func (s *snapshot) Get(ctx context.Context, key client.ObjectKey, object client.Object, _ ...client.GetOption) error {
	gvk, err := itemKind(object)
	if err != nil {
		return err
	}
	if store, ok := s.kind(ctx, gvk).listed(); ok {
		return store.get(gvk, key, object)
	}
	return s.live.Get(ctx, key, object)
}

// List serves topology.OfCluster, and otherwise lists the whole kind.
func (s *snapshot) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	gvk, err := itemKind(list)
	if err != nil {
		return err
	}
	kind := s.kind(ctx, gvk)
	if of, narrowed := selectedCluster(options); narrowed {
		if _, ok := kind.listed(); !ok {
			return s.live.List(ctx, list, client.InNamespace(of.Namespace), client.MatchingLabels{clusterv1.ClusterNameLabel: of.Name})
		}
	}
	store, err := kind.list()
	if err != nil {
		return err
	}
	return store.list(gvk, list, options)
}
