// Package kinds caches kinds whose CRDs may be missing, arrive later or go
// away. A plain watch on a missing CRD would stop the manager.
package kinds

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"
)

var (
	// ErrNotInstalled says that the cluster does not serve the kind.
	ErrNotInstalled = errors.New("its CRD is not installed")
	// ErrNotSynced says that the kind's first list has not arrived: it is early, or the list is forbidden.
	ErrNotSynced = errors.New("it has not been listed yet")
)

// Cache reads optional kinds from the manager's informers, and never waits.
// A kind must be registered through Want, Index, Source or OnInformer before it is read.
type Cache struct {
	cache  cache.Cache
	scheme *runtime.Scheme
	queue  workqueue.TypedRateLimitingInterface[schema.GroupKind]

	mu         sync.RWMutex
	crdsSynced func() bool
	crds       map[schema.GroupKind]*apiextensionsv1.CustomResourceDefinition
	wanted     map[key]*kind
	indexes    sync.Map
}

type index struct {
	key
	field string
}

var _ client.Reader = (*Cache)(nil)

// The manager keeps an informer for each representation of a kind.
type key struct {
	schema.GroupVersionKind
	form form
}

type form int

const (
	formTyped form = iota
	formUnstructured
	formMetadata
)

type kind struct {
	object client.Object
	hooks  []Hook
	// informer is nil while the CRD is missing. The first `hooked` hooks have run on it.
	informer cache.Informer
	hooked   int
}

// Hook prepares an informer, and runs again on the new one if the CRD goes and
// returns. It must not call the Cache.
type Hook func(ctx context.Context, informer cache.Informer) error

// OnInformer caches the kind whenever its CRD is installed. It may be called at any time.
func (c *Cache) OnInformer(object client.Object, hook Hook) error {
	k, err := c.keyOf(object)
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.wanted[k] == nil {
		c.wanted[k] = &kind{object: object}
	}
	c.wanted[k].hooks = append(c.wanted[k].hooks, hook)
	c.queue.Add(k.GroupKind())
	return nil
}

// Want caches the kind for reading.
func (c *Cache) Want(object client.Object) error {
	return c.OnInformer(object, func(context.Context, cache.Informer) error { return nil })
}

// Index caches the kind with a field index for List. A field that is already indexed stays as it is.
func (c *Cache) Index(object client.Object, field string, extract client.IndexerFunc) error {
	k, err := c.keyOf(object)
	if err != nil {
		return err
	}
	if _, known := c.indexes.LoadOrStore(index{k, field}, true); known {
		return nil
	}
	return c.OnInformer(object, func(ctx context.Context, _ cache.Informer) error {
		return c.cache.IndexField(ctx, object, field, extract)
	})
}

// Source feeds a controller with the kind's events whenever its CRD is installed.
func (c *Cache) Source(object client.Object, h handler.EventHandler, predicates ...predicate.Predicate) source.Source {
	return source.Func(func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		return c.OnInformer(object, func(_ context.Context, informer cache.Informer) error {
			return (&source.Informer{Informer: informer, Handler: h, Predicates: predicates}).Start(ctx, queue)
		})
	})
}

// Get reads from the cache, or fails at once with ErrNotInstalled or ErrNotSynced.
func (c *Cache) Get(ctx context.Context, name client.ObjectKey, object client.Object, opts ...client.GetOption) error {
	return c.read(object, func() error { return c.cache.Get(ctx, name, object, opts...) })
}

// List reads from the cache, or fails at once with ErrNotInstalled or ErrNotSynced.
func (c *Cache) List(ctx context.Context, list client.ObjectList, opts ...client.ListOption) error {
	return c.read(list, func() error { return c.cache.List(ctx, list, opts...) })
}

// read holds the lock throughout: a read after the informer's removal would start a new one and block.
func (c *Cache) read(object runtime.Object, do func() error) error {
	k, err := c.keyOf(object)
	if err != nil {
		return err
	}
	c.mu.RLock()
	defer c.mu.RUnlock()
	wanted := c.wanted[k]
	switch {
	case wanted == nil:
		return fmt.Errorf("%s was never registered for caching", k.GroupVersionKind)
	case c.crdsSynced() && !c.serves(k.GroupVersionKind):
		return fmt.Errorf("cannot read %s: %w", k.Kind, ErrNotInstalled)
	case wanted.informer == nil || wanted.hooked < len(wanted.hooks) || !wanted.informer.HasSynced():
		return fmt.Errorf("cannot read %s: %w", k.Kind, ErrNotSynced)
	}
	return do()
}

func (c *Cache) keyOf(object runtime.Object) (key, error) {
	gvk, err := apiutil.GVKForObject(object, c.scheme)
	if err != nil {
		return key{}, err
	}
	if _, isList := object.(client.ObjectList); isList {
		gvk.Kind = strings.TrimSuffix(gvk.Kind, "List")
	}
	return key{gvk, formOf(object)}, nil
}
