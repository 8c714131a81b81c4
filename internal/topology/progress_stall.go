package topology

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/nodegate/nodegate/internal/condition"
	"github.com/nodegate/nodegate/internal/rules"
)

func isUnavailable(machine *clusterv1.Machine) bool {
	return !meta.IsStatusConditionTrue(machine.Status.Conditions, clusterv1.MachineAvailableCondition)
}

// lastStep is when the rollout last resumed, a machine became outdated, an outdated one began to go, or a new one
// became available. Creation is no step, or a health check that replaces one failing machine after another would hide the stall.
func (g *rollingGroup) lastStep() time.Time {
	lastMachines := !slices.ContainsFunc(g.machines, isOutdated)
	var steps []time.Time
	if g.ResumedAt != nil {
		steps = append(steps, g.ResumedAt.Time)
	}
	for _, machine := range g.machines {
		since := func(conditionType string) time.Time {
			return condition.Get(machine.Status.Conditions, conditionType).LastTransitionTime.Time
		}
		switch {
		case isOutdated(machine) && machine.DeletionTimestamp != nil:
			steps = append(steps, machine.DeletionTimestamp.Time)
		case isOutdated(machine):
			steps = append(steps, since(clusterv1.MachineUpToDateCondition))
		case !isUnavailable(machine):
			steps = append(steps, since(clusterv1.MachineAvailableCondition))
		case lastMachines:
			// Nothing else is left to tell the time by.
			steps = append(steps, machine.CreationTimestamp.Time)
		}
	}
	return slices.MaxFunc(steps, time.Time.Compare)
}

// holdUp picks the oldest machine of the likeliest cause. It gives reasons and phases only: a provider's message may hold anything.
func holdUp(machines []*clusterv1.Machine) (name, message string) {
	const deleting, starting, broken, idle = 0, 1, 2, 3
	rank := func(machine *clusterv1.Machine) int {
		switch {
		case machine.DeletionTimestamp != nil:
			return deleting
		case isUnavailable(machine) && !isOutdated(machine):
			return starting
		case isUnavailable(machine):
			return broken
		case isOutdated(machine):
			return idle
		default:
			return idle + 1
		}
	}
	machine := slices.MinFunc(machines, func(a, b *clusterv1.Machine) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	})
	message = "Machine " + rules.Quote(machine.Name)
	switch rank(machine) {
	case deleting:
		message += " is still being deleted" + inBrackets(condition.Get(machine.Status.Conditions, clusterv1.MachineDeletingCondition).Reason)
	case starting:
		message += " is new and not available" + inBrackets(machine.Status.Phase)
	case broken:
		message += " is outdated and not available" + inBrackets(machine.Status.Phase)
	default:
		message += " is outdated, and nothing is replacing it"
	}
	return machine.Name, message
}

func inBrackets(detail string) string {
	if detail == "" {
		return ""
	}
	return " (" + detail + ")"
}
