// Package blueprint keeps a BlueprintReport for each ClusterClass.
package blueprint

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/workqueue"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/controllers/conditions"
	"github.com/nodegate/nodegate/controllers/leader"
	"github.com/nodegate/nodegate/internal/kinds"
	"github.com/nodegate/nodegate/internal/policies"
	"github.com/nodegate/nodegate/internal/topology"
)

// +kubebuilder:rbac:groups=nodegate.io,resources=blueprintreports,verbs=get;list;watch;create;delete
// +kubebuilder:rbac:groups=nodegate.io,resources=blueprintreports/status,verbs=update

// Setup adds the controller. Neither Cluster API's CRDs nor a provider's need be installed.
func Setup(mgr manager.Manager, cache *kinds.OnDemand, compiled *policies.Cache) error {
	r := &reconciler{cache: cache, policies: compiled, writer: conditions.NewWriter(mgr.GetClient(), mgr.GetAPIReader()), recorder: mgr.GetEventRecorder("nodegate")}
	return errors.Join(
		topology.Index(cache),
		builder.ControllerManagedBy(mgr).
			For(&v1alpha1.BlueprintReport{}).
			WatchesRawSource(cache.Source(&clusterv1.ClusterClass{}, &handler.EnqueueRequestForObject{})).
			WatchesRawSource(cache.Source(&clusterv1.Cluster{}, classOfCluster, predicate.GenerationChangedPredicate{})).
			WatchesRawSource(cache.Events(handler.EnqueueRequestsFromMapFunc(r.classesUsing))).
			WatchesRawSource(compiled.Selected(v1alpha1.KindClusterClass, cache, &clusterv1.ClusterClassList{})).
			Complete(leader.Only(r)),
	)
}

func (r *reconciler) classesUsing(ctx context.Context, template client.Object) (requests []reconcile.Request) {
	if _, whole := template.(*unstructured.Unstructured); !whole {
		return nil
	}
	// Classes that are not listed yet get an event of their own.
	classes, _ := topology.ClassesUsing(ctx, r.cache, template)
	for _, class := range classes {
		requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(class)})
	}
	return requests
}

type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

var classOfCluster = handler.Funcs{
	CreateFunc: func(_ context.Context, e event.CreateEvent, q queue) { enqueueClasses(q, e.Object) },
	UpdateFunc: func(_ context.Context, e event.UpdateEvent, q queue) { enqueueClasses(q, e.ObjectOld, e.ObjectNew) },
	DeleteFunc: func(_ context.Context, e event.DeleteEvent, q queue) { enqueueClasses(q, e.Object) },
}

// enqueueClasses waits a moment, so that a thousand new Clusters do not cost a thousand passes over all of them.
func enqueueClasses(q queue, clusters ...client.Object) {
	for _, cluster := range clusters {
		if class := cluster.(*clusterv1.Cluster).GetClassKey(); class.Name != "" {
			q.AddAfter(reconcile.Request{NamespacedName: class}, time.Second)
		}
	}
}
