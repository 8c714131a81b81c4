// Package topology keeps a TopologyReport for each Cluster that has a managed topology.
package topology

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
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

// Workers wait for status writes and, with NodeLabels, for workload clusters.
const workers = 16

// Options are the controller's flags.
type Options struct {
	// Grace is how long metadata may take to arrive.
	Grace            time.Duration
	Exact            bool
	ProviderPrefixes []string
	// NodeLabels audits the workload clusters' Nodes, which reads kubeconfig Secrets.
	NodeLabels bool
	StallAfter time.Duration
}

// +kubebuilder:rbac:groups=nodegate.io,resources=topologyreports,verbs=get;list;watch;create;delete
// +kubebuilder:rbac:groups=nodegate.io,resources=topologyreports/status,verbs=update

// Setup adds the controller. Neither Cluster API's CRDs nor a provider's need be installed.
func Setup(mgr manager.Manager, cache *kinds.OnDemand, compiled *policies.Cache, opts Options) error {
	if opts.Grace <= 0 || opts.StallAfter <= 0 {
		return errors.New("--audit-grace and --rollout-stall-after must be positive")
	}
	r := &reconciler{
		Options: opts, cache: cache, policies: compiled, secrets: mgr.GetAPIReader(),
		writer: conditions.NewWriter(mgr.GetClient(), mgr.GetAPIReader()), recorder: mgr.GetEventRecorder("nodegate"),
		memories: map[client.ObjectKey]*memory{},
	}
	watches := builder.ControllerManagedBy(mgr).WithOptions(controller.Options{MaxConcurrentReconciles: workers}).
		For(&v1alpha1.TopologyReport{}).
		WatchesRawSource(cache.Source(&clusterv1.Cluster{}, &handler.EnqueueRequestForObject{})).
		WatchesRawSource(cache.Source(&clusterv1.ClusterClass{}, handler.EnqueueRequestsFromMapFunc(r.clustersOf), predicate.GenerationChangedPredicate{})).
		WatchesRawSource(compiled.Selected(v1alpha1.KindCluster, cache, &clusterv1.ClusterList{})).
		WatchesRawSource(cache.Events(handler.EnqueueRequestsFromMapFunc(r.clustersConcerned), afterFirstList))
	for _, member := range topology.Members() {
		watches.WatchesRawSource(cache.Source(member, handler.EnqueueRequestsFromMapFunc(ownCluster), afterFirstList))
	}
	return errors.Join(topology.Index(cache), watches.Complete(leader.Only(r)))
}

// A Cluster that needs a kind waits for its first list anyway, and need not be tried once for each object in it.
var afterFirstList = predicate.Funcs{CreateFunc: func(e event.CreateEvent) bool { return !e.IsInInitialList }}

// ownCluster falls back on the owner, for an object that has lost its label.
func ownCluster(_ context.Context, object client.Object) []reconcile.Request {
	name := topology.ClusterNameOf(object)
	for _, owner := range object.GetOwnerReferences() {
		if owner.Kind == clusterv1.ClusterKind {
			name = owner.Name
		}
	}
	if name == "" {
		return nil
	}
	return []reconcile.Request{{NamespacedName: client.ObjectKey{Namespace: object.GetNamespace(), Name: name}}}
}

// The lookups below fail only for a kind that is not listed yet, whose objects get events of their own.

func (r *reconciler) clustersOf(ctx context.Context, class client.Object) (requests []reconcile.Request) {
	clusters, _ := topology.ClustersOf(ctx, r.cache, client.ObjectKeyFromObject(class))
	for _, cluster := range clusters {
		requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(cluster)})
	}
	return requests
}

// clustersConcerned maps a provider's object: part of one Cluster, or a template of many.
func (r *reconciler) clustersConcerned(ctx context.Context, object client.Object) []reconcile.Request {
	requests := ownCluster(ctx, object)
	if _, whole := object.(*unstructured.Unstructured); whole {
		classes, _ := topology.ClassesUsing(ctx, r.cache, object)
		for _, class := range classes {
			requests = append(requests, r.clustersOf(ctx, class)...)
		}
	}
	return requests
}
