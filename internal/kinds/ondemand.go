package kinds

import (
	"context"
	"fmt"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"
)

const (
	probeTimeout = 30 * time.Second
	// A refusal is believed for this long before a read asks again.
	refusalLifetime = 5 * time.Second
)

// OnDemand reads kinds that only users' objects name, such as those of Cluster API's providers.
// The first Get of an unstructured or metadata-only kind starts to cache it. Like the Cache
// that it reads all else from, it never waits.
type OnDemand struct {
	*Cache
	live client.Reader

	lock     sync.Mutex
	demands  map[key]*demand
	watchers []func(client.Object) error
}

type demand struct {
	cached, probing bool
	// err is what a read gets until the kind is cached.
	err     error
	retryAt time.Time
}

// NewOnDemand takes a manager's GetAPIReader.
func NewOnDemand(cache *Cache, live client.Reader) *OnDemand {
	return &OnDemand{Cache: cache, live: live, demands: map[key]*demand{}}
}

// Get fails as the Cache does, or with the API server's refusal to list the kind.
func (o *OnDemand) Get(ctx context.Context, name client.ObjectKey, object client.Object, opts ...client.GetOption) error {
	if form := formOf(object); form != formTyped {
		if err := o.demand(ctx, key{object.GetObjectKind().GroupVersionKind(), form}); err != nil {
			return err
		}
	}
	return o.Cache.Get(ctx, name, object, opts...)
}

// Kind completes a reference that has no version. The stored one needs no conversion webhook.
func (o *OnDemand) Kind(gk schema.GroupKind) (schema.GroupVersionKind, error) {
	var served string
	if crd := o.CRD(gk); crd != nil {
		for _, version := range crd.Spec.Versions {
			if version.Served && (version.Storage || served == "") {
				served = version.Name
			}
		}
	}
	gvk := gk.WithVersion(served)
	return gvk, o.installed(gvk)
}

// Events feeds a controller with the events of every kind that a Get has asked for, or will.
func (o *OnDemand) Events(h handler.EventHandler, predicates ...predicate.Predicate) source.Source {
	return source.Func(func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		watch := func(object client.Object) error { return o.Source(object, h, predicates...).Start(ctx, queue) }
		o.lock.Lock()
		defer o.lock.Unlock()
		o.watchers = append(o.watchers, watch)
		for k, d := range o.demands {
			if !d.cached {
				continue
			}
			if err := watch(k.newObject()); err != nil {
				return err
			}
		}
		return nil
	})
}

func (o *OnDemand) installed(gvk schema.GroupVersionKind) error {
	o.mu.RLock()
	defer o.mu.RUnlock()
	switch {
	case o.serves(gvk):
		return nil
	case o.crdsSynced():
		return fmt.Errorf("cannot read %s: %w", gvk.Kind, ErrNotInstalled)
	default:
		return fmt.Errorf("cannot read %s: %w", gvk.Kind, ErrNotSynced)
	}
}

func (o *OnDemand) demand(ctx context.Context, k key) error {
	// This comes first, so that invented kinds take no memory.
	if err := o.installed(k.GroupVersionKind); err != nil {
		return err
	}
	o.lock.Lock()
	defer o.lock.Unlock()
	d := o.demands[k]
	if d == nil {
		d = &demand{err: fmt.Errorf("cannot read %s: %w", k.Kind, ErrNotSynced)}
		o.demands[k] = d
	}
	if !d.cached && !d.probing && time.Now().After(d.retryAt) {
		d.probing = true
		go o.probe(context.WithoutCancel(ctx), k, d)
	}
	return d.err
}

// probe lists once before caching. An informer that is forbidden says so only in the log.
func (o *OnDemand) probe(ctx context.Context, k key, d *demand) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(k.GroupVersion().WithKind(k.Kind + "List"))
	err := o.live.List(ctx, list, client.Limit(1))

	o.lock.Lock()
	defer o.lock.Unlock()
	if err == nil {
		err = o.Want(k.newObject())
	}
	for i := 0; err == nil && i < len(o.watchers); i++ {
		err = o.watchers[i](k.newObject())
	}
	*d = demand{cached: err == nil, err: err, retryAt: time.Now().Add(refusalLifetime)}
}

func (k key) newObject() client.Object {
	var object client.Object = &metav1.PartialObjectMetadata{}
	if k.form == formUnstructured {
		object = &unstructured.Unstructured{}
	}
	object.GetObjectKind().SetGroupVersionKind(k.GroupVersionKind)
	return object
}
