// Package policies keeps the cluster's NodePolicies compiled, on every replica,
// and says when one changes or an exception expires.
package policies

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/kinds"
	"github.com/nodegate/nodegate/internal/policy"
)

var errNotListed = fmt.Errorf("cannot read NodePolicy: %w", kinds.ErrNotSynced)

// Cache follows the NodePolicies. The zero value has not listed them yet.
type Cache struct {
	kinds   *kinds.Cache
	current atomic.Pointer[listing]

	mu        sync.Mutex
	listeners []func(changed ...*policy.Policy)
}

// listing belongs to one informer. A CRD that goes and returns gets a new one.
type listing struct {
	synced func() bool
	set    atomic.Pointer[policy.Set]
	// Only the informer's handler touches these two.
	byName map[string]*policy.Policy
	timers map[string]context.CancelFunc
}

// +kubebuilder:rbac:groups=nodegate.io,resources=nodepolicies,verbs=get;list;watch

// New compiles each generation of each policy once.
func New(optional *kinds.Cache) (*Cache, error) {
	c := &Cache{kinds: optional}
	return c, optional.OnInformer(&v1alpha1.NodePolicy{}, func(ctx context.Context, informer cache.Informer) error {
		l := &listing{byName: map[string]*policy.Policy{}, timers: map[string]context.CancelFunc{}}
		registration, err := informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
			AddFunc: func(object any) { c.put(ctx, l, object.(*v1alpha1.NodePolicy)) },
			UpdateFunc: func(old, object any) {
				before, after := old.(*v1alpha1.NodePolicy), object.(*v1alpha1.NodePolicy)
				if before.Generation != after.Generation || before.UID != after.UID {
					c.put(ctx, l, after)
				}
			},
			DeleteFunc: func(object any) {
				if name, err := toolscache.DeletionHandlingObjectToName(object); err == nil {
					c.replace(l, name.Name, nil)
				}
			},
		})
		if err != nil {
			return err
		}
		l.synced = registration.HasSynced
		c.current.Store(l)
		return nil
	})
}

// Current fails with kinds.ErrNotSynced until every policy is compiled: an empty set would let anything through.
func (c *Cache) Current(ctx context.Context) (*policy.Set, error) {
	if l := c.current.Load(); l != nil && l.synced() {
		return l.set.Load(), nil
	}
	if c.kinds != nil && errors.Is(c.kinds.Get(ctx, client.ObjectKey{}, &v1alpha1.NodePolicy{}), kinds.ErrNotInstalled) {
		return nil, nil
	}
	return nil, errNotListed
}

func (c *Cache) put(ctx context.Context, l *listing, source *v1alpha1.NodePolicy) {
	compiled := policy.Compile(source)
	// An exception that ends while the listeners are being told must still get its timer.
	since := time.Now()
	c.replace(l, source.Name, compiled)
	ctx, l.timers[source.Name] = context.WithCancel(ctx)
	go c.awaitExpiries(ctx, compiled, since)
}

// replace takes nil for a policy that is gone.
func (c *Cache) replace(l *listing, name string, compiled *policy.Policy) {
	var changed []*policy.Policy
	if old := l.byName[name]; old != nil {
		changed = append(changed, old)
		l.timers[name]()
		delete(l.byName, name)
		delete(l.timers, name)
	}
	if compiled != nil {
		changed, l.byName[name] = append(changed, compiled), compiled
	}
	l.set.Store(policy.NewSet(slices.Collect(maps.Values(l.byName))...))
	c.notify(changed...)
}

func (c *Cache) awaitExpiries(ctx context.Context, p *policy.Policy, since time.Time) {
	for {
		_, next := p.Expiries(since)
		if next.IsZero() {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Until(next)):
			since = time.Now()
			c.notify(p)
		}
	}
}

func (c *Cache) notify(changed ...*policy.Policy) {
	c.mu.Lock()
	listeners := c.listeners
	c.mu.Unlock()
	for _, listener := range listeners {
		listener(changed...)
	}
}
