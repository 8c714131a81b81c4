package topology

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/duration"
	"k8s.io/client-go/tools/events"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/exp/topology/scope"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/controllers/conditions"
	"github.com/nodegate/nodegate/internal/condition"
	"github.com/nodegate/nodegate/internal/kinds"
	"github.com/nodegate/nodegate/internal/policies"
	"github.com/nodegate/nodegate/internal/policy"
	"github.com/nodegate/nodegate/internal/rules"
	topologyrules "github.com/nodegate/nodegate/internal/rules/topology"
	"github.com/nodegate/nodegate/internal/topology"
)

const (
	maxGroups = 100
	// No event says that a kind was installed, or a permission granted.
	blockedRetry = 10 * time.Second
)

type reconciler struct {
	Options
	cache    *kinds.OnDemand
	policies *policies.Cache
	secrets  client.Reader
	writer   *conditions.Writer
	recorder events.EventRecorder

	mu       sync.Mutex
	memories map[client.ObjectKey]*memory
}

func (r *reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	cluster, report := &clusterv1.Cluster{}, &v1alpha1.TopologyReport{}
	return r.writer.Follow(ctx, request.NamespacedName, conditions.Pair{
		Sources: r.cache, Source: cluster, Report: report,
		Exempt: func() bool { return cluster.Spec.Topology.ClassRef.Name == "" },
		Forget: func() { r.forget(request.NamespacedName) },
		Update: func() (reconcile.Result, error) { return r.update(ctx, cluster, report) },
	})
}

// pass is one reconcile of one Cluster.
type pass struct {
	conditions.Draft
	cluster   *clusterv1.Cluster
	state     *topology.State
	templates []topology.Template
	status    *v1alpha1.TopologyReportStatus
	now       time.Time
	result    reconcile.Result
}

// wakeAt asks for another pass, unless an earlier one is due.
func (p *pass) wakeAt(at time.Time) {
	if after := at.Sub(p.now); after > 0 && (p.result.RequeueAfter == 0 || after < p.result.RequeueAfter) {
		p.result.RequeueAfter = after
	}
}

func (r *reconciler) update(ctx context.Context, cluster *clusterv1.Cluster, report *v1alpha1.TopologyReport) (_ reconcile.Result, err error) {
	set, err := r.policies.Current(ctx)
	if err != nil {
		return reconcile.Result{}, err
	}
	edited := report.DeepCopy()
	p := &pass{cluster: cluster, status: &edited.Status, now: time.Now()}
	class := &clusterv1.ClusterClass{}
	switch err := r.cache.Get(ctx, cluster.GetClassKey(), class, client.UnsafeDisableDeepCopy); {
	case apierrors.IsNotFound(err), errors.Is(err, kinds.ErrNotInstalled):
		class = nil
	case err != nil:
		return reconcile.Result{}, err
	default:
		p.templates = topology.ResolveTemplates(ctx, r.cache, class)
	}
	if p.state, err = topology.LoadState(ctx, r.cache, cluster); err != nil {
		return reconcile.Result{}, err
	}

	findings := topologyrules.Rules.Check(&topologyrules.Input{Cluster: cluster, Class: class})
	p.Draft = conditions.NewDraft(&p.status.ReportStatus, report, cluster, set.Judge(policy.Cluster(cluster), findings, p.now), p.now)
	p.status.Class = cluster.GetClassKey().String()
	blueprint, err := p.resolve(class)
	if err == nil {
		err = r.audit(ctx, p, blueprint)
	}
	if err != nil {
		return reconcile.Result{}, err
	}
	p.setProgress(r.StallAfter)
	p.Finish(v1alpha1.ConditionBlueprintResolved, v1alpha1.ConditionValidationSucceeded, v1alpha1.ConditionMetadataInSync, v1alpha1.ConditionRolloutHealthy)

	written, err := r.writer.Write(ctx, report, edited)
	if written {
		conditions.Announcer{Recorder: r.recorder, Object: cluster}.Transitions(report.Status.Conditions, p.status.Conditions)
	}
	return p.result, err
}

// resolve gives nil for a blueprint that the condition finds fault with.
func (p *pass) resolve(class *clusterv1.ClusterClass) (blueprint *scope.ClusterBlueprint, err error) {
	if class == nil {
		p.Set(v1alpha1.ConditionBlueprintResolved, metav1.ConditionFalse, v1alpha1.ReasonClassNotFound,
			"ClusterClass "+rules.Quote(p.status.Class)+" does not exist, so Cluster API cannot reconcile this Cluster")
		return blueprint, nil
	}
	blueprint, err = topology.Assemble(class, p.templates)
	if errors.Is(err, kinds.ErrNotSynced) {
		return nil, err
	}
	unresolved, found := errors.AsType[*topology.UnresolvedError](err)
	if found {
		p.wakeAt(p.now.Add(blockedRetry))
	}
	p.SetResolved(unresolved)
	return blueprint, nil
}

func (p *pass) setProgress(stallAfter time.Duration) {
	progress := p.state.Progress(topology.ProgressOptions{Now: p.now, StallAfter: stallAfter, Before: p.status.Groups})
	p.wakeAt(progress.NextStall)
	var upToDate, total int32
	for _, group := range progress.Groups {
		upToDate, total = upToDate+group.UpToDate, total+group.Total
	}
	p.status.UpToDate = fmt.Sprintf("%d/%d", upToDate, total)
	p.status.Groups, p.status.GroupsOmitted = condition.Capped(progress.Groups, maxGroups)

	var worst v1alpha1.GroupProgress
	if len(progress.Groups) > 0 {
		worst = progress.Groups[0]
	}
	group := string(worst.Kind) + " " + rules.Quote(worst.Name)
	const healthy = v1alpha1.ConditionRolloutHealthy
	switch {
	case p.cluster.DeletionTimestamp != nil:
		p.Set(healthy, metav1.ConditionUnknown, v1alpha1.ReasonDeleting, "The Cluster is being deleted")
	case worst.State == v1alpha1.RolloutStalled:
		p.Set(healthy, metav1.ConditionFalse, v1alpha1.ReasonRolloutStalled,
			fmt.Sprintf("%s has made no progress for %s: %s", group, duration.HumanDuration(stallAfter), worst.Message))
	case worst.State == v1alpha1.RolloutInProgress:
		p.Set(healthy, metav1.ConditionTrue, v1alpha1.ReasonRollingOut, group+" is rolling out")
	case worst.State == v1alpha1.RolloutWaiting:
		p.Set(healthy, metav1.ConditionTrue, v1alpha1.ReasonRolloutWaiting, group+" is behind. "+worst.Message)
	default:
		p.Set(healthy, metav1.ConditionTrue, v1alpha1.ReasonUpToDate, "No machine is outdated")
	}
}
