package health

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/condition"
)

// Fleet is a snapshot of a whole cluster.
type Fleet struct {
	// Plain counts the Nodes that are ready and staying. Nodes holds the others.
	Plain    int32
	Nodes    []Node
	Monitors []v1alpha1.NodeGroupMonitor
}

// Sum edits a FleetReport's status, and returns when the same snapshot would give another. That is zero for never.
func (f *Fleet) Sum(status *v1alpha1.FleetReportStatus, generation int64, limits Limits, now time.Time) time.Time {
	clock := alarm{now: stamp(now).Time}
	nodes := census{NodeCounts: v1alpha1.NodeCounts{Registered: f.Plain, Ready: f.Plain}}
	for _, node := range f.Nodes {
		nodes.add(node, limits.Startup, &clock)
	}
	nodes.unready = unlistedFirst(nodes.unready, f.Monitors)

	status.ObservedGeneration, status.UngroupedNodes = generation, nodes.Registered
	status.Current, status.Target, status.NodesOnOutdatedAMI = 0, 0, 0
	scaleUp, groups := v1alpha1.ScaleUpNoActivity, map[Standing][]string{}
	monitors := onePerGroup(f.Monitors)
	for _, monitor := range monitors {
		group := &monitor.Status
		standing := StandingOf(group)
		groups[standing] = append(groups[standing], monitor.Name)
		if group.Target == nil || group.Nodes == nil {
			continue
		}
		status.Current += group.Nodes.Provisioned()
		status.Target += *group.Target
		status.NodesOnOutdatedAMI += Outdated(group)
		if group.ScaleUp.State == v1alpha1.ScaleUpInProgress && standing != Unknown {
			scaleUp = v1alpha1.ScaleUpInProgress
		}
		if !monitor.Spec.Source.Kind.ClusterAPI() {
			status.UngroupedNodes = max(0, status.UngroupedNodes-group.Nodes.Registered)
			nodes.Unregistered += group.Nodes.Unregistered
			nodes.LongUnregistered += group.Nodes.LongUnregistered
		}
	}
	size := func(standing Standing) int32 { return int32(len(groups[standing])) }
	status.Nodes = &nodes.NodeCounts
	status.Groups = &v1alpha1.GroupCounts{
		Total: int32(len(monitors)), Ready: size(Fine), Changing: size(Changing), Troubled: size(Troubled), Unknown: size(Unknown),
	}
	moveTo(&status.ScaleUp, scaleUp, now)
	moveTo(&status.ScaleDown, scaleDownState(nodes.candidates), now)
	status.Reason = judgeFleet(condition.Edit(&status.Conditions, generation, now), limits, &nodes, groups)
	return clock.next
}

// unlistedFirst sorts unready nodes so that a message names those that no group does.
func unlistedFirst(names []string, monitors []v1alpha1.NodeGroupMonitor) []string {
	all, listed := sets.New(names...), sets.New[string]()
	for i := range monitors {
		listed.Insert(monitors[i].Status.UnreadyNodes...)
	}
	return append(sets.List(all.Difference(listed)), sets.List(all.Intersection(listed))...)
}

// onePerGroup keeps the worst of the monitors of each group, in order of standing and name.
func onePerGroup(all []v1alpha1.NodeGroupMonitor) []*v1alpha1.NodeGroupMonitor {
	monitors := make([]*v1alpha1.NodeGroupMonitor, len(all))
	for i := range all {
		monitors[i] = &all[i]
	}
	slices.SortFunc(monitors, func(a, b *v1alpha1.NodeGroupMonitor) int {
		return cmp.Or(cmp.Compare(StandingOf(&a.Status), StandingOf(&b.Status)), cmp.Compare(a.Name, b.Name))
	})
	seen := make(map[v1alpha1.GroupSource]bool, len(all))
	return slices.DeleteFunc(monitors, func(monitor *v1alpha1.NodeGroupMonitor) bool {
		repeated := seen[monitor.Spec.Source]
		seen[monitor.Spec.Source] = true
		return repeated
	})
}

func judgeFleet(conditions condition.Editor, limits Limits, nodes *census, groups map[Standing][]string) (reason string) {
	d := diagnosis{sentences: []string{fmt.Sprintf("%d of this cluster's %s ready", nodes.Ready, count(nodes.Registered, "node"))}}
	tolerance := fmt.Sprintf("%d of %s unready, where %d or %d%% may be",
		nodes.Unready, count(nodes.Registered, "node"), limits.ToleratedUnready, limits.MaxUnreadyPercent)
	if limits.tolerates(nodes.Unready, nodes.Registered) {
		conditions.Set(v1alpha1.ConditionHealthy, metav1.ConditionTrue, "", tolerance)
	} else {
		conditions.Set(v1alpha1.ConditionHealthy, metav1.ConditionFalse, v1alpha1.ReasonTooFewReadyNodes, tolerance)
	}

	describe := func(standing Standing, reason, verb string) {
		if names := groups[standing]; len(names) > 0 {
			d.add(reason, "%s %s: %s", count(int32(len(names)), "group"), verb, someOf(names, int32(len(names))))
		}
	}
	describe(Troubled, v1alpha1.ReasonGroupsNotReady, "in trouble")
	if nodes.Unready > 0 {
		d.add(v1alpha1.ReasonNodesUnready, "%s unready%s", count(nodes.Unready, "node"), namesAfterColon(nodes.unready, nodes.Unready))
	}
	describe(Unknown, v1alpha1.ReasonStale, "in an unknown state")

	ready := metav1.ConditionFalse
	switch d.reason {
	case "":
		ready = metav1.ConditionTrue
	case v1alpha1.ReasonStale:
		ready = metav1.ConditionUnknown
	}
	conditions.Set(v1alpha1.ConditionReady, ready, d.reason, d.message())
	return d.reason
}
