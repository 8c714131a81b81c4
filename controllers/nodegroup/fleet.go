package nodegroup

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/events"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/controllers/conditions"
	"github.com/nodegate/nodegate/controllers/leader"
	"github.com/nodegate/nodegate/controllers/nodegroup/groups"
	"github.com/nodegate/nodegate/internal/cloud"
	"github.com/nodegate/nodegate/internal/condition"
	"github.com/nodegate/nodegate/internal/health"
)

// fleetDelay gathers events, so that a storm of them costs a pass and a write each second.
const fleetDelay = time.Second

var theFleet = reconcile.Request{NamespacedName: client.ObjectKey{Name: v1alpha1.FleetReportName}}

type fleetQueue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// fleetReconciler reads the monitors and the Nodes that are amiss. The other Nodes it only counts.
type fleetReconciler struct {
	client    client.Client
	writer    *conditions.Writer
	recorder  events.EventRecorder
	nodes     groups.Nodes
	sources   groups.Sources
	scaling   *groups.AutoScaling
	metrics   *collector
	nodeCount atomic.Int32
	wakeups   chan event.GenericEvent
}

func newFleetReconciler(mgr manager.Manager, nodes groups.Nodes, metrics *collector) *fleetReconciler {
	return &fleetReconciler{
		client: mgr.GetClient(), writer: conditions.NewWriter(mgr.GetClient(), mgr.GetAPIReader()), recorder: mgr.GetEventRecorder("nodegate"),
		nodes: nodes, metrics: metrics, wakeups: make(chan event.GenericEvent, 1),
	}
}

func (r *fleetReconciler) wake() {
	select {
	case r.wakeups <- event.GenericEvent{Object: &v1alpha1.FleetReport{}}:
	default:
	}
}

// soon asks for a pass at any event, and tells counted of each object that comes (1) or goes (-1).
func soon[T client.Object](counted func(int32)) handler.TypedFuncs[T, reconcile.Request] {
	note := func(queue fleetQueue, delta int32) {
		counted(delta)
		queue.AddAfter(theFleet, fleetDelay)
	}
	return handler.TypedFuncs[T, reconcile.Request]{
		CreateFunc:  func(_ context.Context, _ event.TypedCreateEvent[T], queue fleetQueue) { note(queue, 1) },
		UpdateFunc:  func(_ context.Context, _ event.TypedUpdateEvent[T], queue fleetQueue) { note(queue, 0) },
		DeleteFunc:  func(_ context.Context, _ event.TypedDeleteEvent[T], queue fleetQueue) { note(queue, -1) },
		GenericFunc: func(_ context.Context, _ event.TypedGenericEvent[T], queue fleetQueue) { note(queue, 0) },
	}
}

func (r *fleetReconciler) setup(mgr manager.Manager) error {
	uncounted := soon[client.Object](func(int32) {})
	r.wake()
	return builder.ControllerManagedBy(mgr).Named("fleetreport").
		Watches(&v1alpha1.FleetReport{}, uncounted).
		Watches(&v1alpha1.NodeGroupMonitor{}, uncounted).
		WatchesRawSource(source.Channel(r.wakeups, uncounted)).
		WatchesRawSource(source.Kind(mgr.GetCache(), &corev1.Node{}, soon[*corev1.Node](func(delta int32) { r.nodeCount.Add(delta) }), nodeChanged)).
		Complete(leader.Only(r))
}

func (r *fleetReconciler) Reconcile(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
	stored := &v1alpha1.FleetReport{}
	switch err := r.writer.Get(ctx, theFleet.NamespacedName, stored); {
	case errors.Is(err, conditions.ErrStale):
		return reconcile.Result{}, nil
	case apierrors.IsNotFound(err):
		stored = &v1alpha1.FleetReport{ObjectMeta: metav1.ObjectMeta{Name: v1alpha1.FleetReportName}}
		if err := r.client.Create(ctx, stored); err != nil {
			return reconcile.Result{}, client.IgnoreAlreadyExists(fmt.Errorf("creating the report: %w", err))
		}
	case err != nil:
		return reconcile.Result{}, err
	}

	nodes, errNodes := r.nodes.NotPlain(ctx, r.sources)
	monitors, errMonitors := listMonitors(ctx, r.client)
	if err := errors.Join(errNodes, errMonitors); err != nil {
		return reconcile.Result{}, err
	}
	fleet := health.Fleet{Plain: max(0, r.nodeCount.Load()-int32(len(nodes))), Nodes: nodes, Monitors: monitors}
	edited, now := stored.DeepCopy(), time.Now()
	due := fleet.Sum(&edited.Status, stored.Generation, health.LimitsOf(v1alpha1.Thresholds{}), now)
	r.setDiscovery(condition.Edit(&edited.Status.Conditions, stored.Generation, now))
	r.metrics.observe(edited.Status.DeepCopy(), monitors)

	written, err := r.writer.Write(ctx, stored, edited)
	if err != nil {
		return reconcile.Result{}, err
	}
	if written {
		announceFleet(conditions.Announcer{Recorder: r.recorder, Object: edited}, stored.Status.Conditions, edited.Status.Conditions)
	}
	return requeueAt(due), nil
}

func (r *fleetReconciler) setDiscovery(editor condition.Editor) {
	const discovered = v1alpha1.ConditionGroupsDiscovered
	switch err := r.scaling.Discovery(); {
	case len(r.scaling.TagKeys) == 0:
		editor.Set(discovered, metav1.ConditionUnknown, v1alpha1.ReasonNotChecked, "Pass --cluster-name or --auto-scaling-tags to discover Auto Scaling groups")
	case errors.Is(err, groups.ErrPending):
	case err != nil:
		editor.Set(discovered, metav1.ConditionFalse, cloud.ReasonOf(err), err.Error())
	default:
		editor.Set(discovered, metav1.ConditionTrue, "", "Groups are found by the tags "+strings.Join(r.scaling.TagKeys, ", "))
	}
}
