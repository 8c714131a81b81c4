package blueprint

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/client-go/tools/events"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/controllers/conditions"
	"github.com/nodegate/nodegate/internal/condition"
	"github.com/nodegate/nodegate/internal/kinds"
	"github.com/nodegate/nodegate/internal/policies"
	"github.com/nodegate/nodegate/internal/policy"
	topologyrules "github.com/nodegate/nodegate/internal/rules/topology"
	"github.com/nodegate/nodegate/internal/topology"
)

const (
	maxClusters = 100
	maxKeys     = 20
	// No event says that a kind was installed, or a permission granted. Asking again reads only memory.
	unresolvedRetry = 5 * time.Second
)

type reconciler struct {
	cache    *kinds.OnDemand
	policies *policies.Cache
	writer   *conditions.Writer
	recorder events.EventRecorder
}

func (r *reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	class, report := &clusterv1.ClusterClass{}, &v1alpha1.BlueprintReport{}
	return r.writer.Follow(ctx, request.NamespacedName, conditions.Pair{
		Sources: r.cache, Source: class, Report: report,
		Update: func() (reconcile.Result, error) { return r.update(ctx, class, report) },
	})
}

func (r *reconciler) update(ctx context.Context, class *clusterv1.ClusterClass, report *v1alpha1.BlueprintReport) (result reconcile.Result, err error) {
	clusters, err := topology.ClustersOf(ctx, r.cache, client.ObjectKeyFromObject(class))
	if err != nil {
		return result, err
	}
	set, err := r.policies.Current(ctx)
	if err != nil {
		return result, err
	}
	templates := topology.ResolveTemplates(ctx, r.cache, class)
	_, err = topology.Assemble(class, templates)
	if errors.Is(err, kinds.ErrNotSynced) {
		return result, err
	}
	unresolved, found := errors.AsType[*topology.UnresolvedError](err)
	if found {
		result.RequeueAfter = unresolvedRetry
	}

	edited := report.DeepCopy()
	status := &edited.Status
	findings := topologyrules.Rules.Check(&topologyrules.Input{Class: class, Clusters: clusters, Templates: topology.ForRules(templates)})
	now := time.Now()
	draft := conditions.NewDraft(&status.ReportStatus, report, class, set.Judge(policy.ClusterClass(class), findings, now), now)
	draft.SetResolved(unresolved)
	draft.Finish(v1alpha1.ConditionBlueprintResolved, v1alpha1.ConditionValidationSucceeded)
	setTemplates(status, templates)
	setClusters(status, clusters)
	status.Groups = groupsOf(class)

	written, err := r.writer.Write(ctx, report, edited)
	if written {
		conditions.Announcer{Recorder: r.recorder, Object: class}.Transitions(report.Status.Conditions, status.Conditions)
	}
	return result, err
}

func setTemplates(status *v1alpha1.BlueprintReportStatus, templates []topology.Template) {
	var resolved int
	status.Templates = make([]v1alpha1.TemplateStatus, len(templates))
	for i, t := range templates {
		status.Templates[i] = v1alpha1.TemplateStatus{
			Field: t.Path.String(), Role: t.Role, WorkerClass: t.WorkerClass,
			APIVersion: t.APIVersion, Kind: t.Kind, Name: t.Name, Resolved: t.Object != nil, Reason: t.Reason,
		}
		if t.Object != nil {
			resolved++
		}
	}
	status.Resolved = fmt.Sprintf("%d/%d", resolved, len(templates))
}

func setClusters(status *v1alpha1.BlueprintReportStatus, clusters []*clusterv1.Cluster) {
	names := make([]string, len(clusters))
	for i, cluster := range clusters {
		names[i] = client.ObjectKeyFromObject(cluster).String()
	}
	slices.Sort(names)
	status.ClusterCount = int32(len(names))
	status.Clusters, status.ClustersOmitted = condition.Capped(names, maxClusters)
}

func groupsOf(class *clusterv1.ClusterClass) []v1alpha1.BlueprintGroup {
	controlPlane := &class.Spec.ControlPlane
	groups := []v1alpha1.BlueprintGroup{newGroup(v1alpha1.GroupControlPlane, "", controlPlane.Metadata)}
	if check := &controlPlane.HealthCheck; check.IsDefined() {
		groups[0].HealthCheck = healthCheck(clusterv1.MachineDeploymentClassHealthCheckChecks(check.Checks))
	}
	for _, worker := range class.Spec.Workers.MachineDeployments {
		group := newGroup(v1alpha1.GroupDeployment, worker.Class, worker.Metadata)
		if worker.HealthCheck.IsDefined() {
			group.HealthCheck = healthCheck(worker.HealthCheck.Checks)
		}
		groups = append(groups, group)
	}
	for _, worker := range class.Spec.Workers.MachinePools {
		groups = append(groups, newGroup(v1alpha1.GroupPool, worker.Class, worker.Metadata))
	}
	return groups
}

func newGroup(kind v1alpha1.GroupKind, workerClass string, metadata clusterv1.ObjectMeta) v1alpha1.BlueprintGroup {
	labels, moreLabels := condition.Capped(slices.Sorted(maps.Keys(metadata.Labels)), maxKeys)
	annotations, moreAnnotations := condition.Capped(slices.Sorted(maps.Keys(metadata.Annotations)), maxKeys)
	return v1alpha1.BlueprintGroup{Kind: kind, WorkerClass: workerClass, Labels: labels, Annotations: annotations, KeysOmitted: moreLabels + moreAnnotations}
}

func healthCheck(checks clusterv1.MachineDeploymentClassHealthCheckChecks) *v1alpha1.HealthCheck {
	return &v1alpha1.HealthCheck{
		NodeStartupTimeoutSeconds: checks.NodeStartupTimeoutSeconds,
		NodeConditions:            int32(len(checks.UnhealthyNodeConditions)),
		MachineConditions:         int32(len(checks.UnhealthyMachineConditions)),
	}
}
