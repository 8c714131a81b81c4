// Package policy keeps the status of NodePolicies: whether each compiles, and what violates it.
package policy

import (
	"context"
	"errors"
	"slices"
	"time"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/controllers/conditions"
	"github.com/nodegate/nodegate/controllers/leader"
	"github.com/nodegate/nodegate/internal/policies"
)

const (
	byPolicy = "status.findings.policy"
	// countDelay lets a thousand reports that change together cost one count.
	countDelay = 500 * time.Millisecond
)

// reportKind is a kind whose status holds the findings of a guarded kind.
type reportKind struct {
	of     v1alpha1.GuardedKind
	object client.Object
	list   client.ObjectList
	audit  func(client.Object) *v1alpha1.Audit
}

var reportKinds = []reportKind{
	{v1alpha1.KindEC2NodeClass, &v1alpha1.NodeClassReport{}, &v1alpha1.NodeClassReportList{},
		func(o client.Object) *v1alpha1.Audit { return &o.(*v1alpha1.NodeClassReport).Status.Audit }},
	{v1alpha1.KindLaunchClass, &v1alpha1.LaunchClass{}, &v1alpha1.LaunchClassList{},
		func(o client.Object) *v1alpha1.Audit { return &o.(*v1alpha1.LaunchClass).Status.Audit }},
	{v1alpha1.KindCluster, &v1alpha1.TopologyReport{}, &v1alpha1.TopologyReportList{},
		func(o client.Object) *v1alpha1.Audit { return &o.(*v1alpha1.TopologyReport).Status.Audit }},
	{v1alpha1.KindClusterClass, &v1alpha1.BlueprintReport{}, &v1alpha1.BlueprintReportList{},
		func(o client.Object) *v1alpha1.Audit { return &o.(*v1alpha1.BlueprintReport).Status.Audit }},
}

// +kubebuilder:rbac:groups=nodegate.io,resources=nodepolicies/status,verbs=update

// Setup adds the controller.
func Setup(ctx context.Context, mgr manager.Manager, compiled *policies.Cache) (err error) {
	watches := builder.ControllerManagedBy(mgr).For(&v1alpha1.NodePolicy{}).WatchesRawSource(compiled.Changes())
	for _, kind := range reportKinds {
		err = errors.Join(err, mgr.GetFieldIndexer().IndexField(ctx, kind.object, byPolicy, kind.policiesOf))
		watches.Watches(kind.object, kind.handler())
	}
	return errors.Join(err, watches.Complete(leader.Only(&reconciler{
		compiled: compiled, reports: mgr.GetCache(),
		writer: conditions.NewWriter(mgr.GetClient(), mgr.GetAPIReader()), recorder: mgr.GetEventRecorder("nodegate"),
	})))
}

// counts gives a report's findings that are a policy's, listed or not.
func (k reportKind) counts(report client.Object) []v1alpha1.PolicyCount {
	audit := k.audit(report)
	counts := slices.Clone(audit.OmittedByPolicy)
	for _, f := range audit.Findings {
		if f.Policy != "" {
			counts = append(counts, v1alpha1.PolicyCount{Policy: f.Policy, RuleCount: v1alpha1.RuleCount{Rule: f.Rule, Severity: f.Severity, Count: 1}})
		}
	}
	return counts
}

func (k reportKind) policiesOf(report client.Object) (names []string) {
	for _, count := range k.counts(report) {
		names = append(names, count.Policy)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (k reportKind) handler() handler.EventHandler {
	type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]
	recount := func(q queue, report client.Object) {
		for _, name := range k.policiesOf(report) {
			q.AddAfter(reconcile.Request{NamespacedName: client.ObjectKey{Name: name}}, countDelay)
		}
	}
	return handler.Funcs{
		CreateFunc: func(_ context.Context, e event.CreateEvent, q queue) { recount(q, e.Object) },
		DeleteFunc: func(_ context.Context, e event.DeleteEvent, q queue) { recount(q, e.Object) },
		UpdateFunc: func(_ context.Context, e event.UpdateEvent, q queue) {
			if !slices.Equal(k.counts(e.ObjectOld), k.counts(e.ObjectNew)) {
				recount(q, e.ObjectOld)
				recount(q, e.ObjectNew)
			}
		},
	}
}
