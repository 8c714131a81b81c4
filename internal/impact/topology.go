package impact

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
)

// The kinds of worker. A group of any other kind is a control plane.
const (
	KindDeployment = "MachineDeployment"
	KindPool       = "MachinePool"
)

// Group is a control plane, MachineDeployment or MachinePool as it is now.
type Group struct {
	Kind, Namespace, Name, Cluster string
	// Worker is its name in the topology, and empty for a control plane.
	Worker   string
	Version  string
	Replicas *int32
	Paused   bool
	Machines []Machine
	// InfrastructureCopy and BootstrapCopy are its own copies of the templates, or nil if unknown.
	InfrastructureCopy, BootstrapCopy *unstructured.Unstructured `json:",omitempty"`
}

// Machine is what decides whether one machine goes.
type Machine struct {
	// Set names a worker's MachineSet.
	Set string
	// Created is the age that rollout.after looks at: a worker's is its MachineSet's. It is zero if unknown.
	Created            time.Time
	CertificatesExpire time.Time
	// First marks the control plane machine that ran `kubeadm init`.
	First bool
	// Outdated is Cluster API's own verdict, before the change.
	Outdated bool
}

// Desired is what Cluster API wants a group to be.
type Desired struct {
	Object *unstructured.Unstructured
	// Infrastructure and Bootstrap are patched templates, or a pool's objects. A control plane may lack both.
	Infrastructure, Bootstrap *unstructured.Unstructured
	// Deferred marks a worker whose upgrade is held back.
	Deferred bool
}

// GroupEdit is one group's desired state before and after a change. Before is nil for
// a new worker, and After for one that is removed.
type GroupEdit struct {
	Group
	Before, After *Desired
	Now           time.Time
}

// Row is the group's line in a plan.
func (g *Group) Row(effect Effect, notes ...string) Change {
	change := Change{Kind: g.Kind, Namespace: g.Namespace, Name: g.Name, Cluster: g.Cluster, Effect: effect, Notes: notes}
	if effect == Unknown {
		change.AtMost = len(g.Machines)
	}
	return change
}

// outcome is what a group's controller makes of the differences, apart from its size.
type outcome struct {
	// causes are the fields that outdate machines, and outdated picks those machines.
	causes   []string
	outdated []func(Machine) bool
	// doubt says why the fields in doubtful may or may not replace machines.
	doubt    string
	doubtful []string
	// inPlace are changes outside the group's own object that replace nothing.
	inPlace, notes []string
}

func everyMachine(Machine) bool { return true }

func (o *outcome) replace(which func(Machine) bool, fields ...string) {
	if len(fields) > 0 {
		o.causes, o.outdated = append(o.causes, fields...), append(o.outdated, which)
	}
}

func (o *outcome) suspect(why string, fields ...string) {
	if len(fields) > 0 {
		o.doubt, o.doubtful = why, append(o.doubtful, fields...)
	}
}

func (o *outcome) count(machines []Machine) int {
	count := 0
	for _, machine := range machines {
		if slices.ContainsFunc(o.outdated, func(outdated func(Machine) bool) bool { return outdated(machine) }) {
			count++
		}
	}
	return count
}

// Change is the settled end state, once Cluster API has done all that the edit asks.
func (e *GroupEdit) Change() Change {
	switch {
	case e.Before == nil:
		change := e.Row(Scale, "The worker is new")
		change.Because = []string{"spec.topology.workers"}
		return change
	case e.After == nil:
		change := e.Row(Scale, "The worker is removed. Its machines are deleted at once, without waiting for others to be ready")
		change.Because, change.Removed = []string{"spec.topology.workers"}, len(e.Machines)
		return change
	case e.After.Deferred:
		return e.Row(None, "Its upgrade is deferred, and Cluster API holds back every other change until then")
	case otherKind(e.Before.Object, e.After.Object) || otherKind(e.Before.Infrastructure, e.After.Infrastructure):
		return e.Row(Unknown, "Its provider's kind changes, so Cluster API refuses the change or stops reconciling the Cluster")
	}

	changed := objectDifferences(e.Before.Object, e.After.Object)
	var o outcome
	if e.Version != "" && e.Version != text(e.Before.Object, "spec", "template", "spec", "version") {
		o.notes = append(o.notes, "An earlier upgrade has yet to reach it, and replaces its machines whatever this change does")
	}
	switch e.Kind {
	case KindDeployment:
		e.judgeDeployment(&o, changed)
	case KindPool:
		e.judgePool(&o, changed)
	default:
		e.judgeControlPlane(&o, changed)
	}
	return e.conclude(&o, changed)
}

func (e *GroupEdit) conclude(o *outcome, changed []string) Change {
	size, resized := e.resize()
	replaced := o.count(e.Machines)
	if resized && size == 0 {
		replaced, o.doubt = 0, ""
	}
	_, pausing := e.After.Object.GetAnnotations()[clusterv1.PausedAnnotation]
	changed = append(without(changed, "spec.replicas"), o.inPlace...)

	change := e.Row(None)
	switch {
	case (e.Paused || pausing) && (replaced > 0 || resized):
		change = e.Row(Unknown, "It is paused, so its machines change only when it is resumed")
		change.Because = o.causes
	case o.doubt != "" && replaced < len(e.Machines):
		change = e.Row(Unknown, o.doubt)
		change.Replaced, change.Because = replaced, slices.Concat(o.causes, o.doubtful)
	case replaced > 0:
		change.Effect, change.Replaced, change.Because = Rollout, replaced, o.causes
	case resized:
		change.Effect, change.Because = Scale, []string{"spec.replicas"}
	case len(changed)+len(o.causes)+len(o.doubtful) > 0:
		change.Effect, change.Because = InPlace, slices.Concat(changed, o.causes, o.doubtful)
	}
	change.Because, change.Notes = firstFew(change.Because), append(change.Notes, o.notes...)
	return change
}
