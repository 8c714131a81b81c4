package status

import (
	"cmp"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/condition"
	"github.com/nodegate/nodegate/internal/health"
	"github.com/nodegate/nodegate/internal/impact"
)

// judged takes a row's state from Ready, and its message from the condition that has the root cause.
func judged(kind string, object metav1.Object, conditions []metav1.Condition, cause string) Row {
	row := Row{Kind: kind, Namespace: object.GetNamespace(), Name: object.GetName(), State: OK}
	ready := condition.Get(conditions, v1alpha1.ConditionReady)
	switch {
	case ready.ObservedGeneration != object.GetGeneration():
		row.State, row.Reason, row.Message = Unknown, "Pending", "The manager has not seen this version of the object yet"
		return row
	case ready.Status == metav1.ConditionTrue:
		return row
	case ready.Status == metav1.ConditionFalse:
		row.State = Problem
	default:
		row.State = Unknown
	}
	if i := slices.IndexFunc(conditions, func(c metav1.Condition) bool { return c.Reason == cause }); i >= 0 && ready.Reason != cause {
		ready = conditions[i]
	}
	row.Reason, row.Message = ready.Reason, ready.Message
	return row
}

// warn marks a row that has nothing worse to say.
func (r *Row) warn(reason, message string) {
	if r.State == OK || r.State == Changing {
		r.State, r.Reason, r.Message = Warning, reason, message
	}
}

func (r *Row) warnIf(conditions []metav1.Condition, conditionType string, status metav1.ConditionStatus) {
	if c := condition.Get(conditions, conditionType); c.Status == status {
		r.warn(c.Reason, c.Message)
	}
}

func (r *Row) warnOf(audit v1alpha1.Audit) {
	if len(audit.Findings) == 0 {
		return
	}
	first := audit.Findings[0]
	r.Summary += ", " + count(int32(len(audit.Findings))+audit.FindingsOmitted, "finding")
	r.warn(first.Rule, first.Field+": "+first.Message)
}

func launchClassRow(class *v1alpha1.LaunchClass) Row {
	return classRow("LaunchClass", class, &class.Status)
}

func classReportRow(report *v1alpha1.NodeClassReport) Row {
	return classRow("EC2NodeClass", report, &report.Status.NodeClassStatus)
}

func classRow(kind string, object metav1.Object, status *v1alpha1.NodeClassStatus) Row {
	row := judged(kind, object, status.Conditions, status.Reason)
	row.Summary = count(status.AMICount, "AMI")
	if status.Deprecates != "" {
		row.Summary += ", deprecates " + status.Deprecates
	}
	row.warnIf(status.Conditions, v1alpha1.ConditionSynced, metav1.ConditionFalse)
	row.warnIf(status.Conditions, v1alpha1.ConditionAMIsDeprecated, metav1.ConditionTrue)
	row.warnOf(status.Audit)
	return row
}

func blueprintRow(report *v1alpha1.BlueprintReport) Row {
	status := &report.Status
	row := judged("ClusterClass", report, status.Conditions, status.Reason)
	row.Summary = cmp.Or(status.Resolved, "no") + " templates, " + count(status.ClusterCount, "Cluster")
	row.warnOf(status.Audit)
	return row
}

func topologyRow(report *v1alpha1.TopologyReport) Row {
	status := &report.Status
	row := judged("Cluster", report, status.Conditions, status.Reason)
	row.Summary = cmp.Or(status.UpToDate, "no") + " machines up to date"
	if rollout := condition.Get(status.Conditions, v1alpha1.ConditionRolloutHealthy); row.State == OK && rollout.Reason == v1alpha1.ReasonRollingOut {
		row.State, row.Reason, row.Message = Changing, rollout.Reason, rollout.Message
	}
	row.warnOf(status.Audit)
	return row
}

func groupRow(monitor *v1alpha1.NodeGroupMonitor) Row {
	status, source := &monitor.Status, monitor.Spec.Source
	row := judged(string(source.Kind), monitor, status.Conditions, status.Reason)
	row.Namespace, row.Name = source.Namespace, source.Name
	if row.State == Problem && health.StandingOf(status) == health.Changing {
		row.State = Changing
	}
	if status.Target == nil || status.Nodes == nil {
		return row
	}
	row.Summary = fmt.Sprintf("%d/%d nodes ready", status.Nodes.Ready, *status.Target)
	if row.State == Unknown {
		row.Summary = "last seen with " + row.Summary
	}
	if outdated := health.Outdated(status); outdated > 0 {
		row.warn("OutdatedAMI", fmt.Sprintf("%s on an AMI that is deprecated, or that %s %s no longer selects",
			count(outdated, "node"), status.NodeClass.Kind, status.NodeClass.Name))
	}
	return row
}

func fleetRow(report *v1alpha1.FleetReport) Row {
	status := &report.Status
	row := judged("FleetReport", report, status.Conditions, status.Reason)
	if status.Nodes != nil && status.Groups != nil {
		row.Summary = fmt.Sprintf("%d/%d nodes ready (%d in no group), %d/%d groups ready",
			status.Nodes.Ready, status.Nodes.Registered, status.UngroupedNodes, status.Groups.Ready, status.Groups.Total)
	}
	return row
}

// repeatsGroups is false while any Node is unready, since it may be in no group, or in one that is stale.
func repeatsGroups(fleet *v1alpha1.FleetReportStatus) bool {
	return fleet.Nodes != nil && fleet.Nodes.Unready == 0
}

func discoveryRow(report *v1alpha1.FleetReport) *Row {
	search := condition.Get(report.Status.Conditions, v1alpha1.ConditionGroupsDiscovered)
	if search.Status != metav1.ConditionFalse {
		return nil
	}
	return &Row{
		Kind: "FleetReport", Name: report.Name, State: Warning, Reason: search.Reason,
		Message: "Auto Scaling groups cannot be discovered: " + search.Message,
	}
}

func count(n int32, noun string) string { return impact.Plural(int(n), noun) }
