package policies

import (
	"context"
	"net/http"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/policy"
)

type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// Ready is a readiness check, which keeps requests away from a replica that could not judge them.
func (c *Cache) Ready(request *http.Request) error {
	_, err := c.Current(request.Context())
	return err
}

// Changes wakes a policy once its change is compiled, and when one of its exceptions expires.
func (c *Cache) Changes() source.Source {
	return c.source(func(_ context.Context, q queue, changed []*policy.Policy) {
		for _, p := range changed {
			q.Add(reconcile.Request{NamespacedName: client.ObjectKey{Name: p.Name}})
		}
	})
}

// Selected wakes, at the same moments, the objects of one kind that the policy selects or selected.
func (c *Cache) Selected(kind v1alpha1.GuardedKind, cache client.Reader, empty client.ObjectList) source.Source {
	return c.source(func(ctx context.Context, q queue, changed []*policy.Policy) {
		list := empty.DeepCopyObject().(client.ObjectList)
		// Objects that are not listed yet get events of their own.
		if cache.List(ctx, list, client.UnsafeDisableDeepCopy) != nil {
			return
		}
		_ = meta.EachListItem(list, func(item runtime.Object) error { // Neither a typed list nor this function fails.
			key := client.ObjectKeyFromObject(item.(client.Object))
			if slices.ContainsFunc(changed, func(p *policy.Policy) bool { return p.Selects(kind, key.Namespace, key.Name) }) {
				q.Add(reconcile.Request{NamespacedName: key})
			}
			return nil
		})
	})
}

func (c *Cache) source(wake func(context.Context, queue, []*policy.Policy)) source.Source {
	return source.Func(func(ctx context.Context, q queue) error {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.listeners = append(c.listeners, func(changed ...*policy.Policy) { wake(ctx, q, changed) })
		return nil
	})
}
