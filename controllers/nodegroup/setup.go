// Package nodegroup keeps a NodeGroupMonitor for each node group, and the FleetReport that sums them up.
package nodegroup

import (
	"context"
	"errors"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/controllers/conditions"
	"github.com/nodegate/nodegate/controllers/leader"
	"github.com/nodegate/nodegate/controllers/nodegroup/groups"
	"github.com/nodegate/nodegate/internal/cloud"
	"github.com/nodegate/nodegate/internal/kinds"
)

const (
	workers = 8

	bySource = "spec.source"
	byKind   = "spec.source.kind"
	byClass  = "status.nodeClass"
)

// Settings are the flags of the controllers.
type Settings struct {
	// Interval is how often Auto Scaling groups are read.
	Interval time.Duration
	// TagKeys, if set, replace the tags by which a cluster's Auto Scaling groups are discovered.
	TagKeys []string
}

// Options are what the controllers need besides a manager.
type Options struct {
	Settings
	Kinds       *kinds.Cache
	Cloud       *cloud.Client
	Metrics     prometheus.Registerer
	ClusterName string
}

func (o Options) tagKeys() []string {
	if len(o.TagKeys) > 0 || o.ClusterName == "" {
		return o.TagKeys
	}
	return []string{"kubernetes.io/cluster/" + o.ClusterName, "k8s.io/cluster-autoscaler/" + o.ClusterName}
}

// +kubebuilder:rbac:groups=nodegate.io,resources=nodegroupmonitors,verbs=get;list;watch;create;delete
// +kubebuilder:rbac:groups=nodegate.io,resources=fleetreports,verbs=get;list;watch;create
// +kubebuilder:rbac:groups=nodegate.io,resources=nodegroupmonitors/status;fleetreports/status,verbs=update

// Setup adds both controllers. Karpenter, Cluster API and AWS are each optional.
func Setup(mgr manager.Manager, opts Options) error {
	nodes, err := groups.NewNodes(mgr)
	if err != nil {
		return err
	}
	metrics := newCollector()
	fleet := newFleetReconciler(mgr, nodes, metrics)
	fleet.scaling = groups.NewAutoScaling(groups.AutoScalingOptions{
		Cloud: opts.Cloud, Nodes: nodes, TagKeys: opts.tagKeys(), Interval: opts.Interval,
		Monitored: monitoredScalingGroups(mgr.GetCache()), DiscoveryChanged: fleet.wake,
	})
	pools, errPools := groups.NodePools(opts.Kinds, nodes)
	deployments, errDeployments := groups.MachineDeployments(opts.Kinds)
	machinePools, errMachinePools := groups.MachinePools(opts.Kinds)
	fleet.sources = groups.Sources{
		v1alpha1.SourceAutoScalingGroup: fleet.scaling, v1alpha1.SourceNodePool: pools,
		v1alpha1.SourceMachineDeployment: deployments, v1alpha1.SourceMachinePool: machinePools,
	}
	monitors := &reconciler{
		client: mgr.GetClient(), writer: conditions.NewWriter(mgr.GetClient(), mgr.GetAPIReader()),
		recorder: mgr.GetEventRecorder("nodegate"), metrics: metrics, sources: fleet.sources,
	}
	return errors.Join(errPools, errDeployments, errMachinePools,
		indexMonitors(mgr.GetFieldIndexer()), monitors.setup(mgr), fleet.setup(mgr), opts.Metrics.Register(metrics))
}

func indexMonitors(indexer client.FieldIndexer) error {
	index := func(name string, key func(*v1alpha1.NodeGroupMonitor) string) error {
		return indexer.IndexField(context.Background(), &v1alpha1.NodeGroupMonitor{}, name, func(object client.Object) []string {
			return []string{key(object.(*v1alpha1.NodeGroupMonitor))}
		})
	}
	return errors.Join(
		index(bySource, func(m *v1alpha1.NodeGroupMonitor) string { return sourceKey(m.Spec.Source) }),
		index(byKind, func(m *v1alpha1.NodeGroupMonitor) string { return string(m.Spec.Source.Kind) }),
		index(byClass, func(m *v1alpha1.NodeGroupMonitor) string {
			if class := m.Status.NodeClass; class != nil {
				return class.Kind + "/" + class.Name
			}
			return ""
		}),
	)
}

// No name has a line break, while an Auto Scaling group's can have a slash.
func sourceKey(ref groups.Ref) string {
	return string(ref.Kind) + "\n" + ref.Namespace + "\n" + ref.Name
}

// listMonitors shares the cached objects: the caller must not change them.
func listMonitors(ctx context.Context, cache client.Reader, opts ...client.ListOption) ([]v1alpha1.NodeGroupMonitor, error) {
	var list v1alpha1.NodeGroupMonitorList
	err := cache.List(ctx, &list, append(opts, client.UnsafeDisableDeepCopy)...)
	return list.Items, err
}

func monitoredScalingGroups(cache client.Reader) func(context.Context) ([]string, error) {
	return func(ctx context.Context) (names []string, _ error) {
		monitors, err := listMonitors(ctx, cache, client.MatchingFields{byKind: string(v1alpha1.SourceAutoScalingGroup)})
		for i := range monitors {
			names = append(names, monitors[i].Spec.Source.Name)
		}
		return names, err
	}
}

var nodeChanged = predicate.TypedFuncs[*corev1.Node]{
	UpdateFunc: func(e event.TypedUpdateEvent[*corev1.Node]) bool { return groups.NodeChanged(e.ObjectOld, e.ObjectNew) },
}

// The unit of work is a group, not a monitor: a group may have none yet, or several.
func (r *reconciler) setup(mgr manager.Manager) error {
	usersOf := func(kind string) handler.TypedEventHandler[client.Object, groups.Ref] {
		return handler.TypedEnqueueRequestsFromMapFunc(func(ctx context.Context, class client.Object) (refs []groups.Ref) {
			// A list from the cache fails only at shutdown.
			monitors, _ := listMonitors(ctx, r.client, client.MatchingFields{byClass: kind + "/" + class.GetName()})
			for i := range monitors {
				refs = append(refs, monitors[i].Spec.Source)
			}
			return refs
		})
	}
	return builder.TypedControllerManagedBy[groups.Ref](mgr).Named("nodegroupmonitor").
		WithOptions(controller.TypedOptions[groups.Ref]{MaxConcurrentReconciles: workers}).
		Watches(&v1alpha1.NodeGroupMonitor{}, handler.TypedEnqueueRequestsFromMapFunc(func(_ context.Context, monitor client.Object) []groups.Ref {
			return []groups.Ref{monitor.(*v1alpha1.NodeGroupMonitor).Spec.Source}
		})).
		Watches(&v1alpha1.LaunchClass{}, usersOf(groups.KindLaunchClass)).
		Watches(&v1alpha1.NodeClassReport{}, usersOf(groups.KindEC2NodeClass)).
		WatchesRawSource(source.TypedKind(mgr.GetCache(), &corev1.Node{}, handler.TypedEnqueueRequestsFromMapFunc(r.sources.GroupsOf), nodeChanged)).
		WatchesRawSource(source.TypedFunc[groups.Ref](func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[groups.Ref]) (err error) {
			r.started = time.Now()
			for _, kind := range r.sources {
				err = errors.Join(err, kind.Watch(ctx, queue.Add))
			}
			return err
		})).
		Complete(leader.Only(r))
}
