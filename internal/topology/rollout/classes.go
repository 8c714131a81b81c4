package rollout

import (
	"context"
	"errors"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/exp/topology/scope"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/internal/rules"
	topologyrules "github.com/nodegate/nodegate/internal/rules/topology"
	"github.com/nodegate/nodegate/internal/topology"
)

// classes reads each class of one side once, however many Clusters use it.
type classes struct {
	view
	mu    sync.Mutex
	known map[client.ObjectKey]*class
}

type class struct {
	// named is whether the change holds the class or a template of it, and changed whether one differs.
	named, changed bool
	// resolve gives the blueprint, or else why there is none.
	resolve func() (*scope.ClusterBlueprint, string)
}

func (c *classes) of(ctx context.Context, cluster *clusterv1.Cluster) *class {
	key := cluster.GetClassKey()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.known[key] == nil {
		c.known[key] = c.read(ctx, key)
	}
	return c.known[key]
}

func (c *classes) read(ctx context.Context, key client.ObjectKey) *class {
	name := "ClusterClass " + rules.Quote(key.String())
	object, found := &clusterv1.ClusterClass{}, &class{}
	note := func(edit Edit) {
		found.named, found.changed = true, found.changed || edit.Changes()
	}
	if err := c.Get(ctx, key, object, client.UnsafeDisableDeepCopy); err != nil {
		// Any template beside it might be one of its own.
		for id, edit := range c.edits.byID {
			if id.Namespace == key.Namespace && id.kind != clusterKind && (id.kind != classKind || id.Name == key.Name) {
				note(edit)
			}
		}
		found.resolve = func() (*scope.ClusterBlueprint, string) { return nil, unread(name, err) }
		return found
	}

	ids := []objectID{{classKind, key}}
	for _, ref := range topology.References(object) {
		ids = append(ids, objectID{schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind).GroupKind(), client.ObjectKey{Namespace: key.Namespace, Name: ref.Name}})
	}
	for _, id := range ids {
		if edit, ok := c.edits.byID[id]; ok {
			note(edit)
		}
	}
	found.resolve = sync.OnceValues(func() (*scope.ClusterBlueprint, string) {
		if topologyrules.Paused(object) {
			return nil, name + " is paused, so the change may wait until it is resumed"
		}
		blueprint, err := topology.ResolveBlueprint(ctx, c.view, object)
		if unresolved, ok := errors.AsType[*topology.UnresolvedError](err); ok {
			return nil, "In " + name + ", " + unresolved.Worst().Problem()
		}
		return blueprint, ""
	})
	return found
}

// unread words a failed read.
func unread(what string, err error) string {
	switch {
	case apierrors.IsNotFound(err):
		return what + " was not found"
	case apierrors.IsForbidden(err):
		return what + " cannot be read: access is forbidden"
	default:
		return what + " cannot be read: " + rules.Quote(err.Error())
	}
}
