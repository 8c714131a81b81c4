package topology

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/annotations"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	topologyrules "github.com/nodegate/nodegate/internal/rules/topology"
)

// ProgressOptions say how to judge rollouts.
type ProgressOptions struct {
	Now time.Time
	// StallAfter is how long a rollout may go without a step.
	StallAfter time.Duration
	// Before is the last result. A rollout lasts until its last machine is available, when no outdated one is left to show it.
	Before []v1alpha1.GroupProgress
}

// Progress is the rollout of each group, those that are behind first.
type Progress struct {
	Groups []v1alpha1.GroupProgress
	// NextStall is when the first rollout stalls if nothing happens, or zero.
	NextStall time.Time
}

// rollingGroup is what progress is judged by.
type rollingGroup struct {
	v1alpha1.GroupProgress
	version  string
	machines []*clusterv1.Machine
	// frozen says why outdated machines are left alone.
	frozen string
}

var stateOrder = []v1alpha1.RolloutState{v1alpha1.RolloutStalled, v1alpha1.RolloutInProgress, v1alpha1.RolloutWaiting, v1alpha1.RolloutUpToDate}

// Progress judges every group from the times on its Machines and in the last result, so a restart changes nothing.
func (s *State) Progress(opts ProgressOptions) Progress {
	before := make(map[controllerKey]v1alpha1.GroupProgress, len(opts.Before))
	for _, g := range opts.Before {
		before[controllerKey{string(g.Kind), g.Name}] = g
	}
	var progress Progress
	for _, g := range s.rollingGroups() {
		last := before[controllerKey{string(g.Kind), g.Name}]
		s.judge(&g, last.State == v1alpha1.RolloutInProgress || last.State == v1alpha1.RolloutStalled)
		if g.State == v1alpha1.RolloutInProgress && len(g.machines) > 0 {
			if g.ResumedAt = last.ResumedAt; last.State == v1alpha1.RolloutWaiting {
				g.ResumedAt = new(metav1.NewTime(opts.Now).Rfc3339Copy())
			}
			switch deadline := g.lastStep().Add(opts.StallAfter); {
			case !opts.Now.Before(deadline):
				g.State = v1alpha1.RolloutStalled
				g.Machine, g.Message = holdUp(g.machines)
			case progress.NextStall.IsZero() || deadline.Before(progress.NextStall):
				progress.NextStall = deadline
			}
		}
		progress.Groups = append(progress.Groups, g.GroupProgress)
	}
	slices.SortFunc(progress.Groups, func(a, b v1alpha1.GroupProgress) int {
		return cmp.Or(cmp.Compare(slices.Index(stateOrder, a.State), slices.Index(stateOrder, b.State)), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
	})
	return progress
}

func (s *State) judge(g *rollingGroup, wasRolling bool) {
	outdated := g.UpToDate < g.Total
	if len(g.machines) > 0 {
		outdated = slices.ContainsFunc(g.machines, isOutdated)
		g.Total, g.UpToDate = int32(len(g.machines)), 0
		for _, machine := range g.machines {
			if meta.IsStatusConditionTrue(machine.Status.Conditions, clusterv1.MachineUpToDateCondition) {
				g.UpToDate++
			}
		}
	}
	rolling := outdated || (wasRolling && slices.ContainsFunc(g.machines, isUnavailable))
	behind := s.awaitsUpgrade(g.version)
	if behind {
		g.UpToDate = 0
	}
	if topologyrules.Paused(s.cluster) {
		g.frozen = "The Cluster is paused"
	}
	switch {
	case rolling && g.frozen != "":
		g.State, g.Message = v1alpha1.RolloutWaiting, g.frozen
	case rolling:
		g.State = v1alpha1.RolloutInProgress
	case behind:
		g.State, g.Message = v1alpha1.RolloutWaiting, "Its upgrade is deferred, or waits for its turn"
	default:
		g.State = v1alpha1.RolloutUpToDate
	}
}

func (s *State) rollingGroups() []rollingGroup {
	var groups []rollingGroup
	add := func(g rollingGroup, paused bool) {
		if paused {
			g.frozen = "It is paused"
		}
		groups = append(groups, g)
	}
	if s.controlPlane != nil {
		// A hosted control plane has no Machines, and may have no replicas.
		total, _, _ := unstructured.NestedInt64(s.controlPlane.Object, "status", "replicas")
		upToDate, found, _ := unstructured.NestedInt64(s.controlPlane.Object, "status", "upToDateReplicas")
		if !found {
			upToDate = total
		}
		add(rollingGroup{
			GroupProgress: v1alpha1.GroupProgress{Kind: v1alpha1.GroupControlPlane, Name: s.controlPlane.GetName(), Total: int32(total), UpToDate: int32(upToDate)},
			version:       s.controlPlaneVersion(), machines: s.controlPlaneMachines(),
		}, annotations.HasPaused(s.controlPlane))
	}
	for _, deployment := range s.deployments {
		g := rollingGroup{
			GroupProgress: v1alpha1.GroupProgress{Kind: v1alpha1.GroupDeployment, Name: deployment.Name, Worker: deploymentWorker(deployment)},
			version:       deployment.Spec.Template.Spec.Version,
		}
		for _, set := range s.setsOf(deployment) {
			g.machines = append(g.machines, s.machinesOf(set)...)
		}
		if deployment.Spec.Rollout.Strategy.Type == clusterv1.OnDeleteMachineDeploymentStrategyType {
			g.frozen = "Its strategy is OnDelete, so outdated machines stay until they are deleted"
		}
		add(g, annotations.HasPaused(deployment) || ptr.Deref(deployment.Spec.Paused, false))
	}
	for _, pool := range s.pools {
		// The provider replaces a pool's machines, and only some show them as Machines.
		total := ptr.Deref(pool.Status.Replicas, 0)
		add(rollingGroup{
			GroupProgress: v1alpha1.GroupProgress{
				Kind: v1alpha1.GroupPool, Name: pool.Name, Worker: poolWorker(pool), Total: total, UpToDate: ptr.Deref(pool.Status.UpToDateReplicas, total),
			},
			version: pool.Spec.Template.Spec.Version,
		}, annotations.HasPaused(pool))
	}
	return groups
}
