package policy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/controllers/conditions"
	"github.com/nodegate/nodegate/internal/condition"
	"github.com/nodegate/nodegate/internal/impact"
	"github.com/nodegate/nodegate/internal/policies"
	"github.com/nodegate/nodegate/internal/policy"
)

const maxObjects = 20

type reconciler struct {
	compiled *policies.Cache
	reports  client.Reader
	writer   *conditions.Writer
	recorder events.EventRecorder
}

func (r *reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	return conditions.Retry(reconcile.Result{}, r.update(ctx, request.NamespacedName))
}

func (r *reconciler) update(ctx context.Context, key client.ObjectKey) error {
	stored := &v1alpha1.NodePolicy{}
	set, err := r.compiled.Current(ctx)
	if err := errors.Join(err, r.writer.Get(ctx, key, stored)); err != nil {
		return client.IgnoreNotFound(err)
	}
	compiled := set.Named(key.Name)
	if compiled == nil || compiled.UID != stored.UID || compiled.Generation != stored.Generation {
		// The cache wakes the policy when it has compiled this generation. One made anew starts at 1 again.
		return nil
	}
	edited := stored.DeepCopy()
	status := &edited.Status
	*status = v1alpha1.NodePolicyStatus{ObservedGeneration: stored.Generation, Conditions: status.Conditions, Mode: string(compiled.Mode())}
	now := time.Now()
	setReady(condition.Edit(&status.Conditions, stored.Generation, now), compiled)
	expired, next := compiled.Expiries(now)
	if status.ExpiredExceptions = int32(len(expired)); !next.IsZero() {
		status.NextExpiry = &metav1.Time{Time: next}
	}
	if err := r.count(ctx, key.Name, status); err != nil {
		return err
	}

	written, err := r.writer.Write(ctx, stored, edited)
	if written {
		announce(conditions.Announcer{Recorder: r.recorder, Object: edited}, &stored.Status, status)
	}
	return err
}

func setReady(editor condition.Editor, compiled *policy.Policy) {
	faults := compiled.Faults.Denials()
	if len(faults) == 0 {
		editor.Set(v1alpha1.ConditionReady, metav1.ConditionTrue, "", "The policy is in force")
		return
	}
	editor.Set(v1alpha1.ConditionReady, metav1.ConditionFalse, v1alpha1.ReasonInvalidPolicy,
		fmt.Sprintf("The policy has %s. %s: %s", impact.Plural(len(faults), "fault"), faults[0].Path, faults[0].Message()))
}

func (r *reconciler) count(ctx context.Context, name string, status *v1alpha1.NodePolicyStatus) error {
	for _, kind := range reportKinds {
		list := kind.list.DeepCopyObject().(client.ObjectList)
		err := r.reports.List(ctx, list, client.MatchingFields{byPolicy: name}, client.UnsafeDisableDeepCopy)
		if err := errors.Join(err, meta.EachListItem(list, func(item runtime.Object) error {
			report, before := item.(client.Object), status.Violations
			for _, count := range kind.counts(report) {
				if count.Policy == name {
					add(status, count.RuleCount)
				}
			}
			if status.Violations > before {
				status.Objects = append(status.Objects, path.Join(string(kind.of), report.GetNamespace(), report.GetName()))
			}
			return nil
		})); err != nil {
			return fmt.Errorf("counting the findings on each %s: %w", kind.of, err)
		}
	}
	slices.Sort(status.Objects)
	status.ViolatingObjects = int32(len(status.Objects))
	status.Objects, _ = condition.Capped(status.Objects, maxObjects)
	return nil
}

func add(status *v1alpha1.NodePolicyStatus, count v1alpha1.RuleCount) {
	if count.Severity == v1alpha1.SeverityExcepted {
		status.Excepted += count.Count
	} else {
		status.Violations += count.Count
	}
	i, listed := slices.BinarySearchFunc(status.Rules, count, func(a, b v1alpha1.RuleCount) int {
		return cmp.Or(cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Severity, b.Severity))
	})
	if listed {
		status.Rules[i].Count += count.Count
	} else {
		status.Rules = slices.Insert(status.Rules, i, count)
	}
}

func announce(events conditions.Announcer, before, after *v1alpha1.NodePolicyStatus) {
	was, is := condition.Get(before.Conditions, v1alpha1.ConditionReady), condition.Get(after.Conditions, v1alpha1.ConditionReady)
	if is.Status == metav1.ConditionFalse && conditions.Transitioned(was, is) {
		events.Warning(is.Reason, is.Message)
	}
	if ended := after.ExpiredExceptions - before.ExpiredExceptions; ended > 0 && before.NextExpiry != nil && before.ObservedGeneration == after.ObservedGeneration {
		events.Warning(v1alpha1.ReasonExceptionExpired,
			impact.Plural(int(ended), "exception")+" ended at "+before.NextExpiry.UTC().Format(time.RFC3339)+", so the rules apply again")
	}
}
