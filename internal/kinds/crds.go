package kinds

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// +kubebuilder:rbac:groups=apiextensions.k8s.io,resources=customresourcedefinitions,verbs=get;list;watch

// New adds a Cache to the manager, whose scheme must hold apiextensions/v1.
func New(mgr manager.Manager) (*Cache, error) {
	c := &Cache{
		cache:  mgr.GetCache(),
		scheme: mgr.GetScheme(),
		queue: workqueue.NewTypedRateLimitingQueue(
			workqueue.NewTypedItemExponentialFailureRateLimiter[schema.GroupKind](50*time.Millisecond, 30*time.Second)),
		crdsSynced: func() bool { return false },
		crds:       map[schema.GroupKind]*apiextensionsv1.CustomResourceDefinition{},
		wanted:     map[key]*kind{},
	}
	return c, mgr.Add(c)
}

// StripCRD drops the schemas, which are nearly all of a CRD's size.
func StripCRD(crd *apiextensionsv1.CustomResourceDefinition) {
	crd.Annotations = nil
	for i := range crd.Spec.Versions {
		crd.Spec.Versions[i].Schema = nil
	}
}

// CRD returns the kind's established CRD, or nil. The caller must not change it.
func (c *Cache) CRD(gk schema.GroupKind) *apiextensionsv1.CustomResourceDefinition {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.crds[gk]
}

// NeedLeaderElection is false because every replica's webhooks read the cache.
func (*Cache) NeedLeaderElection() bool { return false }

// Start follows the cluster's CRDs until the context ends.
func (c *Cache) Start(ctx context.Context) error {
	informer, err := c.cache.GetInformer(ctx, &apiextensionsv1.CustomResourceDefinition{}, cache.BlockUntilSynced(false))
	if err != nil {
		return fmt.Errorf("watching CRDs: %w", err)
	}
	registration, err := informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc:    func(object any) { c.observe(object, true) },
		UpdateFunc: func(_, object any) { c.observe(object, true) },
		DeleteFunc: func(object any) { c.observe(object, false) },
	})
	if err != nil {
		return fmt.Errorf("watching CRDs: %w", err)
	}
	c.mu.Lock()
	c.crdsSynced = registration.HasSynced
	c.mu.Unlock()

	defer context.AfterFunc(ctx, c.queue.ShutDown)()
	for {
		gk, stopped := c.queue.Get()
		if stopped {
			return nil
		}
		if err := c.align(ctx, gk); err != nil && ctx.Err() == nil {
			// Discovery lags an established CRD by a moment.
			log.FromContext(ctx).Info("Cannot watch a kind yet", "kind", gk.String(), "cause", err.Error())
			c.queue.AddRateLimited(gk)
		} else {
			c.queue.Forget(gk)
		}
		c.queue.Done(gk)
	}
}

func (c *Cache) observe(object any, exists bool) {
	if tombstone, ok := object.(toolscache.DeletedFinalStateUnknown); ok {
		object = tombstone.Obj
	}
	crd, ok := object.(*apiextensionsv1.CustomResourceDefinition)
	if !ok {
		return
	}
	gk := schema.GroupKind{Group: crd.Spec.Group, Kind: crd.Spec.Names.Kind}
	c.mu.Lock()
	defer c.mu.Unlock()
	if exists && apihelpers.IsCRDConditionTrue(crd, apiextensionsv1.Established) {
		c.crds[gk] = crd
	} else if known := c.crds[gk]; known != nil && known.Name == crd.Name {
		delete(c.crds, gk)
	}
	c.queue.Add(gk)
}

// align starts or stops the informers of one kind. Only Start's goroutine calls it.
func (c *Cache) align(ctx context.Context, gk schema.GroupKind) error {
	c.mu.RLock()
	served := map[*kind]bool{}
	for k, wanted := range c.wanted {
		if k.GroupKind() == gk {
			served[wanted] = c.serves(k.GroupVersionKind)
		}
	}
	c.mu.RUnlock()

	var errs []error
	for wanted, isServed := range served {
		if isServed {
			errs = append(errs, c.start(ctx, wanted))
		} else {
			errs = append(errs, c.stop(ctx, wanted))
		}
	}
	return errors.Join(errs...)
}

func (c *Cache) start(ctx context.Context, wanted *kind) error {
	// This may ask discovery, so readers must not wait for it.
	informer, err := c.cache.GetInformer(ctx, wanted.object, cache.BlockUntilSynced(false))
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	wanted.informer = informer
	for ; wanted.hooked < len(wanted.hooks); wanted.hooked++ {
		if err := wanted.hooks[wanted.hooked](ctx, informer); err != nil {
			return err
		}
	}
	return nil
}

func (c *Cache) stop(ctx context.Context, wanted *kind) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if wanted.informer == nil {
		return nil
	}
	wanted.informer, wanted.hooked = nil, 0
	return c.cache.RemoveInformer(ctx, wanted.object)
}

func (c *Cache) serves(gvk schema.GroupVersionKind) bool {
	crd := c.crds[gvk.GroupKind()]
	return crd != nil && slices.ContainsFunc(crd.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool {
		return v.Name == gvk.Version && v.Served
	})
}

func formOf(object runtime.Object) form {
	switch object.(type) {
	case runtime.Unstructured:
		return formUnstructured
	case *metav1.PartialObjectMetadata, *metav1.PartialObjectMetadataList:
		return formMetadata
	default:
		return formTyped
	}
}
