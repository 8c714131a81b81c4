package topology

import (
	"context"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/cluster-api/exp/topology/scope"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/condition"
	"github.com/nodegate/nodegate/internal/impact"
	"github.com/nodegate/nodegate/internal/rules"
	topologyrules "github.com/nodegate/nodegate/internal/rules/topology"
	"github.com/nodegate/nodegate/internal/topology"
)

const (
	maxDifferences = 50
	maxNotChecked  = 10
	inSync         = v1alpha1.ConditionMetadataInSync
)

func (r *reconciler) audit(ctx context.Context, p *pass, blueprint *scope.ClusterBlueprint) error {
	key := client.ObjectKeyFromObject(p.cluster)
	if reason, message := whyNoAudit(p, blueprint); reason != "" {
		r.forget(key)
		p.setDifferences(nil, nil)
		p.Set(inSync, metav1.ConditionUnknown, reason, message)
		return nil
	}

	m := r.recall(key, p.status)
	if r.NodeLabels && !r.nodesExpire(m).After(p.now) {
		m.nodes.labels, m.nodes.failure = r.listNodes(ctx, p.cluster)
		m.nodes.at = p.now
	}
	result, err := p.state.Audit(ctx, r.cache, blueprint, topology.AuditOptions{Exact: r.Exact, ProviderPrefixes: r.ProviderPrefixes, NodeLabels: m.nodes.labels})
	if err != nil {
		return err
	}
	if len(result.NotChecked) > 0 {
		p.wakeAt(p.now.Add(blockedRetry))
	}
	if m.nodes.failure != "" {
		result.NotChecked = append(result.NotChecked, "Node labels: "+m.nodes.failure)
	}
	aged := m.age(p, result.Differences, r.Grace)
	if r.NodeLabels {
		p.wakeAt(r.nodesExpire(m))
	}
	p.setDifferences(aged.overdue, result.NotChecked)

	switch {
	case len(aged.overdue) > 0:
		p.Set(inSync, metav1.ConditionFalse, v1alpha1.ReasonMetadataDrift,
			impact.Plural(len(aged.overdue), "difference")+" from the topology, such as: "+explain(aged.overdue[0]))
	case aged.underWay:
		p.Set(inSync, metav1.ConditionUnknown, v1alpha1.ReasonPropagating, "Cluster API has yet to pass on some metadata")
	case aged.held != nil:
		p.Set(inSync, metav1.ConditionUnknown, v1alpha1.ReasonHeldBack,
			"Cluster API leaves an object alone while it is paused or waits for its turn: "+explain(*aged.held))
	case len(result.NotChecked) > 0:
		p.Set(inSync, metav1.ConditionTrue, v1alpha1.ReasonPartlyChecked, "Not checked: "+strings.Join(p.status.NotChecked, "; "))
	default:
		p.Set(inSync, metav1.ConditionTrue, "", "Every object carries its metadata")
	}
	return nil
}

func whyNoAudit(p *pass, blueprint *scope.ClusterBlueprint) (reason, message string) {
	switch {
	case p.cluster.DeletionTimestamp != nil:
		return v1alpha1.ReasonDeleting, "The Cluster is being deleted"
	case topologyrules.Paused(p.cluster):
		return v1alpha1.ReasonPaused, "The Cluster is paused, so Cluster API passes nothing on"
	case blueprint == nil:
		return v1alpha1.ReasonBlueprintNotResolved, "The audit needs the class and all its templates"
	default:
		return "", ""
	}
}

func (p *pass) setDifferences(differences []v1alpha1.Difference, notChecked []string) {
	p.status.DifferenceCount = int32(len(differences))
	p.status.Differences, p.status.DifferencesOmitted = condition.Capped(differences, maxDifferences)
	var more int32
	if p.status.NotChecked, more = condition.Capped(notChecked, maxNotChecked); more > 0 {
		p.status.NotChecked = append(p.status.NotChecked, fmt.Sprintf("and %d more", more))
	}
}

func explain(d v1alpha1.Difference) string {
	object := rules.Quote(strings.TrimSuffix(d.Kind+"/"+d.Name, "/"))
	key := rules.Quote(d.Key) + " in " + d.Field
	switch d.Problem {
	case v1alpha1.ProblemObjectMissing:
		return object + " does not exist"
	case v1alpha1.ProblemUnmatched:
		return object + " matches no worker of the Cluster and its class"
	case v1alpha1.ProblemMissing:
		return object + " lacks " + key
	case v1alpha1.ProblemExtra:
		return object + " has the extra key " + key
	default:
		return object + " has another value for " + key
	}
}
