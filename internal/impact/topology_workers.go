package impact

import (
	"slices"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
)

const workerVersion = "spec.template.spec.version"

func (e *GroupEdit) judgeDeployment(o *outcome, changed []string) {
	o.replace(everyMachine, under(changed, workerVersion, "spec.template.spec.failureDomain", "spec.template.spec.bootstrap")...)
	o.rotate(e.Before.Infrastructure, e.After.Infrastructure, e.InfrastructureCopy)
	o.rotate(e.Before.Bootstrap, e.After.Bootstrap, e.BootstrapCopy)
	e.judgeRolloutAfter(o, changed)

	switch {
	case e.After.onDelete() && len(o.causes)+len(o.doubtful) > 0:
		o.outdated, o.doubt = nil, ""
		o.notes = append(o.notes, "The strategy is OnDelete, so a machine is replaced only when you delete it")
	case e.Before.onDelete() && !e.After.onDelete():
		o.replace(func(m Machine) bool { return m.Outdated }, "spec.rollout.strategy.type")
	}
}

func (d *Desired) onDelete() bool {
	return text(d.Object, "spec", "rollout", "strategy", "type") == string(clusterv1.OnDeleteMachineDeploymentStrategyType)
}

// judgePool is less certain: Cluster API edits a pool's objects in place, and the provider does the rest.
func (e *GroupEdit) judgePool(o *outcome, changed []string) {
	o.replace(everyMachine, under(changed, workerVersion)...)
	o.suspect("The pool's provider decides whether this replaces machines", specDifferences(e.Before.Infrastructure, e.After.Infrastructure)...)
	if o.inPlace = specDifferences(e.Before.Bootstrap, e.After.Bootstrap); len(o.inPlace) > 0 {
		o.notes = append(o.notes, "Cluster API edits a pool's bootstrap config in place. Some providers then replace machines")
	}
}

func (e *GroupEdit) judgeRolloutAfter(o *outcome, changed []string) {
	fields := under(changed, "spec.rollout.after")
	after, err := time.Parse(time.RFC3339, text(e.After.Object, "spec", "rollout", "after"))
	switch {
	case len(fields) == 0 || err != nil:
	case after.After(e.Now):
		o.notes = append(o.notes, "The machines are replaced later, when rollout.after passes at "+after.UTC().Format(time.RFC3339))
	case slices.ContainsFunc(e.Machines, func(m Machine) bool { return m.Created.IsZero() }):
		o.suspect("rollout.after replaces the machines that are older, and a Machine or MachineSet was not found", fields...)
	default:
		o.replace(func(m Machine) bool { return m.Created.Before(after) }, fields...)
	}
}

// resize gives the number of replicas, if the edit moves it from what it is now.
func (e *GroupEdit) resize() (int64, bool) {
	before, wasSet, _ := unstructured.NestedInt64(e.Before.Object.Object, "spec", "replicas")
	after, isSet, _ := unstructured.NestedInt64(e.After.Object.Object, "spec", "replicas")
	if wasSet == isSet && before == after {
		return 0, false
	}
	if e.Replicas != nil {
		before = int64(*e.Replicas)
	}
	if !isSet {
		after = defaultReplicas(before, e.After.Object.GetAnnotations())
	}
	return after, after != before
}

// defaultReplicas is what Cluster API's webhooks give a group whose topology stops naming a size.
func defaultReplicas(current int64, annotations map[string]string) int64 {
	least, errLeast := strconv.ParseInt(annotations[clusterv1.AutoscalerMinSizeAnnotation], 10, 32)
	most, errMost := strconv.ParseInt(annotations[clusterv1.AutoscalerMaxSizeAnnotation], 10, 32)
	if errLeast != nil || errMost != nil {
		return 1
	}
	return max(least, min(current, most))
}
