// Package fleet keeps count of Karpenter's nodes for each EC2NodeClass, so that
// admission can say what a change replaces without listing anything.
package fleet

import (
	"context"
	"sync"
	"sync/atomic"

	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"

	"github.com/nodegate/nodegate/internal/impact"
	"github.com/nodegate/nodegate/internal/karpenter"
	"github.com/nodegate/nodegate/internal/kinds"
)

// Fleet follows the cluster's NodeClaims. The zero value has counted nothing yet.
type Fleet struct {
	current atomic.Pointer[census]
}

// census belongs to one informer. A CRD that goes and returns gets a new one.
type census struct {
	synced func() bool

	mu      sync.Mutex
	classes map[string]*class
}

type class struct {
	nodes impact.Nodes
	// shared is the copy that readers get. It is nil after a change.
	shared *impact.Nodes
}

// +kubebuilder:rbac:groups=karpenter.sh,resources=nodeclaims,verbs=get;list;watch

// New counts NodeClaims whenever their CRD is installed.
func New(optional *kinds.Cache) (*Fleet, error) {
	fleet := &Fleet{}
	return fleet, optional.OnInformer(&karpenter.NodeClaim{}, func(_ context.Context, informer cache.Informer) error {
		c := &census{classes: map[string]*class{}}
		registration, err := informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
			AddFunc:    func(claim any) { c.replace(nil, claim) },
			UpdateFunc: c.replace,
			DeleteFunc: func(claim any) { c.replace(claim, nil) },
		})
		if err != nil {
			return err
		}
		c.synced = registration.HasSynced
		fleet.current.Store(c)
		return nil
	})
}

// Of returns the nodes of a class, which the caller must not change. Until the
// NodeClaims have been listed, there are none and counted is false.
func (f *Fleet) Of(name string) (nodes *impact.Nodes, counted bool) {
	c := f.current.Load()
	if c == nil || !c.synced() {
		return &impact.Nodes{}, false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	known := c.classes[name]
	if known == nil {
		return &impact.Nodes{}, true
	}
	if known.shared == nil {
		known.shared = known.nodes.Clone()
	}
	return known.shared, true
}

func (c *census) replace(before, after any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.add(before, -1)
	c.add(after, 1)
}

func (c *census) add(object any, delta int) {
	if tombstone, ok := object.(toolscache.DeletedFinalStateUnknown); ok {
		object = tombstone.Obj
	}
	claim, ok := object.(*karpenter.NodeClaim)
	if !ok {
		return
	}
	name := claim.Spec.NodeClassRef.EC2NodeClass()
	if c.classes[name] == nil {
		c.classes[name] = &class{}
	}
	known := c.classes[name]
	known.nodes.Add(claim, delta)
	known.shared = nil
	if known.nodes.All().Nodes == 0 {
		delete(c.classes, name)
	}
}
