package nodeclass

import (
	"context"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/controllers/conditions"
	"github.com/nodegate/nodegate/internal/condition"
	"github.com/nodegate/nodegate/internal/karpenter"
	"github.com/nodegate/nodegate/internal/nodeclass"
	"github.com/nodegate/nodegate/internal/nodeclass/launch"
	"github.com/nodegate/nodegate/internal/policy"
)

// subject is a node class of either kind.
type subject struct {
	// source is the object that the user writes.
	source  client.Object
	request nodeclass.Request
	judged  policy.Object
	pools   []karpenter.NodePool
	// poolsPending holds the dry runs back: those for the wrong instance type can be denied.
	poolsPending bool
	// specEdited says that source's spec has changed since the last status.
	specEdited bool

	// stored holds the status before, and its copy edited holds the status after.
	stored, edited client.Object
	before, after  *v1alpha1.NodeClassStatus
}

// updater is the logic that both reconcilers share. Each has its own.
type updater struct {
	Options
	resolver *nodeclass.Resolver
	launches *launch.Checker
	writer   *conditions.Writer
	recorder events.EventRecorder
	alarms   *alarms
	metrics  *collector
}

func newUpdater(mgr manager.Manager, opts Options, resolver *nodeclass.Resolver, kind string) *updater {
	u := &updater{
		Options:  opts,
		resolver: resolver,
		writer:   conditions.NewWriter(mgr.GetClient(), mgr.GetAPIReader()),
		recorder: mgr.GetEventRecorder("nodegate"),
		alarms:   newAlarms(opts.Clock, opts.KubernetesVersion),
	}
	u.launches = launch.NewChecker(opts.Cloud, opts.ClusterName, opts.Clock, u.alarms.wake)
	u.metrics = newCollector(kind, u.launches, opts.Fleet)
	return u
}

// update resolves the class and writes its status, if that changes it.
func (u *updater) update(ctx context.Context, s *subject) error {
	set, err := u.Policies.Current(ctx)
	if err != nil {
		return err
	}
	class := nodeclass.Class{Request: s.request, Object: s.source, Policies: set, Subject: s.judged, Generation: s.stored.GetGeneration(), Last: *s.before}
	class.Now, class.ClusterVersion = u.Clock.Now(), u.KubernetesVersion()
	class.Launch = func(resolution *nodeclass.Resolution) nodeclass.LaunchVerdict {
		if !u.LaunchCheck {
			return u.launches.Waive(s.source.GetName())
		}
		if s.poolsPending {
			return nodeclass.LaunchVerdict{Pending: true, Outcome: nodeclass.Outcome{
				Message: "The dry runs are waiting for the list of NodePools. If this lasts, let nodegate list and watch them",
			}}
		}
		return u.launches.Verdict(ctx, launch.Class{Object: s.source, Spec: class.Spec, Pools: s.pools}, resolution)
	}
	assessed := u.resolver.Assess(ctx, class)
	status := assessed.Status
	if ctx.Err() != nil {
		// A shutdown is not an AWS failure, and must not be stored as one.
		return nil //nolint:nilerr
	}
	*s.after = *status
	u.alarms.set(s.source.GetName(), assessed.Due, class.ClusterVersion)
	u.metrics.observe(s.source.GetName(), status)

	written, err := u.writer.Write(ctx, s.stored, s.edited)
	if !written {
		return err
	}
	announcer := conditions.Announcer{Recorder: u.recorder, Object: s.edited}
	announce(announcer, s.before, s.after)
	if note := u.describeMove(s); note != "" {
		u.metrics.countMove(s.source.GetName())
		announcer.Normal(v1alpha1.ReasonAMIsChanged, note)
	}
	return trouble(s.before, s.after)
}

func (u *updater) forget(name string) {
	u.alarms.clear(name)
	u.launches.Forget(name)
	u.metrics.forget(name)
}

// trouble puts a failure in the log, AWS's only when it is new. The error is
// terminal because retries are the alarms' job, which keeps them batched.
func trouble(before, after *v1alpha1.NodeClassStatus) error {
	synced := condition.Get(after.Conditions, v1alpha1.ConditionSynced)
	if synced.Status == metav1.ConditionFalse && synced.Message != condition.Get(before.Conditions, v1alpha1.ConditionSynced).Message {
		return reconcile.TerminalError(errors.New(synced.Message))
	}
	validation := condition.Get(after.Conditions, v1alpha1.ConditionValidationSucceeded)
	if validation.Reason == v1alpha1.ReasonTagValidationFailed || validation.Reason == v1alpha1.ReasonDryRunIgnored {
		return reconcile.TerminalError(errors.New(validation.Message))
	}
	return nil
}
