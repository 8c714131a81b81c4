package nodegroup

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/controllers/conditions"
	"github.com/nodegate/nodegate/controllers/nodegroup/groups"
	"github.com/nodegate/nodegate/internal/health"
)

const (
	pendingRetry = time.Second
	// For this long after a start, the stored status stands while the first answers arrive.
	startGrace = time.Minute
)

type reconciler struct {
	client   client.Client
	writer   *conditions.Writer
	recorder events.EventRecorder
	metrics  *collector
	sources  groups.Sources
	started  time.Time
}

// sighting is a snapshot, or why there is none.
type sighting struct {
	snapshot *groups.Snapshot
	missing  *groups.MissingError
	stale    *groups.StaleError
}

func (r *reconciler) Reconcile(ctx context.Context, ref groups.Ref) (reconcile.Result, error) {
	monitors, err := listMonitors(ctx, r.client, client.MatchingFields{bySource: sourceKey(ref)})
	if err != nil {
		return reconcile.Result{}, fmt.Errorf("%s: %w", ref, err)
	}
	var (
		seen sighting
		due  time.Time
	)
	switch seen.snapshot, err = r.sources[ref.Kind].Observe(ctx, ref); {
	case err == nil:
		seen.stale = seen.snapshot.Doubt
	case errors.As(err, &seen.missing), errors.As(err, &seen.stale):
	case !errors.Is(err, groups.ErrPending):
		return reconcile.Result{}, fmt.Errorf("%s: %w", ref, err)
	case ref.Kind == v1alpha1.SourceAutoScalingGroup && len(monitors) == 0:
		return reconcile.Result{}, nil
	case ref.Kind == v1alpha1.SourceAutoScalingGroup, time.Since(r.started) < startGrace:
		// A round at AWS always ends, in an answer or an error.
		return reconcile.Result{RequeueAfter: pendingRetry}, nil
	default:
		due = time.Now().Add(pendingRetry)
		seen.stale = &groups.StaleError{Reason: v1alpha1.ReasonNotListed, Message: "its kind has not been listed; check nodegate's RBAC"}
	}

	current, err := r.discover(ctx, ref, seen, monitors)
	for _, monitor := range current {
		next, failure := r.update(ctx, monitor, seen, monitors)
		if err = errors.Join(err, failure); due.IsZero() || (!next.IsZero() && next.Before(due)) {
			due = next
		}
	}
	if errors.Is(err, errNameTaken) {
		return reconcile.Result{RequeueAfter: pendingRetry}, nil
	}
	if err != nil {
		return reconcile.Result{}, fmt.Errorf("%s: %w", ref, err)
	}
	return requeueAt(due), nil
}

func requeueAt(due time.Time) reconcile.Result {
	if due.IsZero() {
		return reconcile.Result{}
	}
	return reconcile.Result{RequeueAfter: max(time.Until(due), time.Millisecond)}
}

// update writes a monitor's status, if that changes it, and returns when it is next due to.
func (r *reconciler) update(ctx context.Context, name string, seen sighting, siblings []v1alpha1.NodeGroupMonitor) (time.Time, error) {
	stored := &v1alpha1.NodeGroupMonitor{}
	if err := r.writer.Get(ctx, client.ObjectKey{Name: name}, stored); errors.Is(err, conditions.ErrStale) || apierrors.IsNotFound(err) {
		return time.Time{}, nil
	} else if err != nil {
		return time.Time{}, err
	}
	if len(siblings) == 0 || stored.Spec.Source != siblings[0].Spec.Source {
		// The name has passed to a monitor of another group since the list.
		return time.Time{}, nil
	}
	last := inherited(stored, siblings)
	edited := stored.DeepCopy()
	edited.Status = *last.DeepCopy()
	tracker := health.Track(&edited.Status, stored.Generation, health.LimitsOf(stored.Spec.Thresholds), time.Now())
	switch {
	case seen.missing != nil:
		tracker.Missing(seen.missing.Message)
	case seen.stale != nil:
		tracker.Stale(seen.stale.Reason, seen.stale.Message)
	default:
		class, err := r.classOf(ctx, stored, seen.snapshot.Class)
		if err != nil {
			return time.Time{}, err
		}
		tracker.Observe(&seen.snapshot.Group, class)
	}

	written, err := r.writer.Write(ctx, stored, edited)
	if written {
		announce(conditions.Announcer{Recorder: r.recorder, Object: edited}, last, &edited.Status, tracker.News())
		r.metrics.count(stored.Spec.Source.Kind, tracker.News())
	}
	return tracker.Due(), err
}

// inherited lets a new monitor carry on from the one that it replaces.
func inherited(monitor *v1alpha1.NodeGroupMonitor, siblings []v1alpha1.NodeGroupMonitor) *v1alpha1.NodeGroupStatus {
	if monitor.Status.ObservedGeneration == 0 {
		for i := range siblings {
			if siblings[i].Status.Target != nil {
				return &siblings[i].Status
			}
		}
	}
	return &monitor.Status
}

func (r *reconciler) classOf(ctx context.Context, monitor *v1alpha1.NodeGroupMonitor, ref groups.ClassRef) (*health.Class, error) {
	if monitor.Spec.LaunchClass != "" && monitor.Spec.Source.Kind != v1alpha1.SourceNodePool {
		ref = groups.ClassRef{Kind: groups.KindLaunchClass, Name: monitor.Spec.LaunchClass}
	}
	if ref.Name == "" {
		return nil, nil
	}
	var (
		launchClass v1alpha1.LaunchClass
		report      v1alpha1.NodeClassReport
		holder      client.Object = &launchClass
	)
	class := &health.Class{Kind: ref.Kind, Name: ref.Name, Status: &launchClass.Status}
	if ref.Kind == groups.KindEC2NodeClass {
		holder, class.Status = &report, &report.Status.NodeClassStatus
	}
	err := r.client.Get(ctx, client.ObjectKey{Name: ref.Name}, holder, client.UnsafeDisableDeepCopy)
	if err != nil {
		class.Status = nil
	}
	return class, client.IgnoreNotFound(err)
}
