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
	"github.com/nodegate/nodegate/internal/karpenter"
	"github.com/nodegate/nodegate/internal/nodeclass"
	classrules "github.com/nodegate/nodegate/internal/rules/nodeclass"
)

// subject is a node class of either kind.
type subject struct {
	// source is the object that the user writes.
	source    client.Object
	input     classrules.Input
	karpenter karpenter.EC2NodeClassStatus

	// stored holds the status before, and its copy edited holds the status after.
	stored, edited client.Object
	before, after  *v1alpha1.NodeClassStatus
}

// updater is the logic that both reconcilers share. Each has its own.
type updater struct {
	Options
	resolver *nodeclass.Resolver
	writer   *conditions.Writer
	recorder events.EventRecorder
	alarms   *alarms
}

func newUpdater(mgr manager.Manager, opts Options) *updater {
	return &updater{
		Options:  opts,
		resolver: &nodeclass.Resolver{Cloud: opts.Cloud},
		writer:   conditions.NewWriter(mgr.GetClient(), mgr.GetAPIReader()),
		recorder: mgr.GetEventRecorder("nodegate"),
		alarms:   newAlarms(opts.Clock, opts.KubernetesVersion),
	}
}

// update resolves the class and writes its status, if that changes it.
func (u *updater) update(ctx context.Context, class *subject) error {
	request := &nodeclass.Request{Input: class.input, Karpenter: class.karpenter, Now: u.Clock.Now()}
	request.ClusterVersion = u.KubernetesVersion()
	if value, asked := class.source.GetAnnotations()[v1alpha1.AnnotationRecheck]; !asked {
		class.after.RecheckDigest = ""
	} else if digest := nodeclass.Digest(value); digest != class.before.RecheckDigest {
		class.after.RecheckDigest, request.FreshAfter = digest, request.Now
	}

	resolution := u.resolver.Resolve(ctx, request)
	if ctx.Err() != nil {
		// A shutdown is not an AWS failure, and must not be stored as one.
		return nil //nolint:nilerr
	}
	findings := classrules.Rules.Check(&request.Input)

	draft := newDraft(class.after, class.stored.GetGeneration(), request.Now)
	draft.fill(request, resolution, findings)
	class.after.Audit = findings.Audit(class.source)
	u.alarms.set(class.source.GetName(), draft.due, request.ClusterVersion)

	written, err := u.writer.Write(ctx, class.stored, class.edited)
	if !written {
		return err
	}
	announce(conditions.Announcer{Recorder: u.recorder, Object: class.edited}, class.before, class.after)
	return trouble(class.after)
}

func (u *updater) forget(name string) {
	u.alarms.clear(name)
}

// trouble puts a failure in the log once, when it is written. The error is
// terminal because retries are the alarms' job, which keeps them batched.
func trouble(status *v1alpha1.NodeClassStatus) error {
	if synced := conditions.Get(status.Conditions, v1alpha1.ConditionSynced); synced.Status == metav1.ConditionFalse {
		return reconcile.TerminalError(errors.New(synced.Message))
	}
	validation := conditions.Get(status.Conditions, v1alpha1.ConditionValidationSucceeded)
	if validation.Reason == v1alpha1.ReasonTagValidationFailed {
		return reconcile.TerminalError(errors.New(validation.Message))
	}
	return nil
}
