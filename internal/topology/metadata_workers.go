package topology

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/annotations"
	"sigs.k8s.io/cluster-api/util/labels/format"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

// setAnnotations are written by the MachineDeployment's controller, and not passed on to MachineSets.
var setAnnotations = []string{
	clusterv1.RevisionAnnotation, clusterv1.DesiredReplicasAnnotation, clusterv1.MaxReplicasAnnotation, clusterv1.DisableMachineCreateAnnotation,
	"machinedeployment.clusters.x-k8s.io/revision-history", corev1.LastAppliedConfigAnnotation, annotationConversionData,
}

// matchWorkers pairs the workers of the Cluster with their objects. audit reports whether the class knows the worker.
func matchWorkers[W any, O metav1.Object](a *auditor, kind v1alpha1.GroupKind, workers []W, nameOf func(*W) string, objects []O, workerOf func(O) string, audit func(*W, O) bool) {
	byName, created := make(map[string]*W, len(workers)), make(map[string]bool, len(objects))
	for _, worker := range pointersTo(workers) {
		byName[nameOf(worker)] = worker
	}
	for _, object := range objects {
		created[workerOf(object)] = true
		if worker := byName[workerOf(object)]; worker == nil || !audit(worker, object) {
			a.lacks(string(kind), object.GetName(), v1alpha1.ProblemUnmatched, false)
		}
	}
	for name := range byName {
		if !created[name] {
			a.notCreated(string(kind), name)
		}
	}
}

func (a *auditor) writtenForWorker(list, name, class string, own, inherited clusterv1.ObjectMeta) stack {
	written := a.written("workers."+list+"["+name+"]", "workers."+list+"["+class+"]", own, inherited)
	for i := range written {
		written[i] = written[i].without(clusterv1.ClusterTopologyDeferUpgradeAnnotation, clusterv1.ClusterTopologyHoldUpgradeSequenceAnnotation)
	}
	return written
}

func (a *auditor) auditDeployments() {
	matchWorkers(a, v1alpha1.GroupDeployment, a.cluster.Spec.Topology.Workers.MachineDeployments,
		func(worker *clusterv1.MachineDeploymentTopology) string { return worker.Name }, a.deployments, deploymentWorker, a.auditDeployment)
}

func (a *auditor) auditDeployment(worker *clusterv1.MachineDeploymentTopology, deployment *clusterv1.MachineDeployment) bool {
	class := a.blueprint.MachineDeployments[worker.Class]
	if class == nil {
		return false
	}
	fixed := stack{a.base, fixedLabels(map[string]string{clusterv1.ClusterTopologyMachineDeploymentNameLabel: worker.Name})}
	want := slices.Concat(fixed, a.writtenForWorker("machineDeployments", worker.Name, worker.Class, worker.Metadata, class.Metadata))
	spec := &deployment.Spec.Template.Spec
	t := targetOf(string(v1alpha1.GroupDeployment), deployment, a.awaitsUpgrade(spec.Version))
	t.own = []string{clusterv1.RevisionAnnotation}
	outer := a.compare(t, fieldMetadata, ownMetadata(deployment), want...)
	inner := a.compare(t, fieldInner, deployment.Spec.Template.ObjectMeta, want...)
	a.compareSelector(t, deployment.Spec.Selector, fixed...)

	copies := map[clusterv1.ContractVersionedObjectReference]*layer{
		spec.InfrastructureRef:   a.auditCopy(spec.InfrastructureRef, class.InfrastructureMachineTemplate, t.held, fixed...),
		spec.Bootstrap.ConfigRef: a.auditCopy(spec.Bootstrap.ConfigRef, class.BootstrapTemplate, t.held, fixed...),
	}
	parent := setParent{
		fixed: fixed, outer: outer.only(sideAnnotations).without(setAnnotations...), inner: inner, copies: copies,
		name:   fixedLabels(map[string]string{clusterv1.MachineDeploymentNameLabel: deployment.Name}),
		paused: annotations.HasPaused(deployment),
	}
	for _, set := range a.setsOf(deployment) {
		if set.DeletionTimestamp == nil {
			a.auditSet(set, parent)
		}
	}
	return true
}

// setParent is what a MachineDeployment passes on to its MachineSets, old ones too.
type setParent struct {
	fixed              stack
	name, outer, inner layer
	copies             map[clusterv1.ContractVersionedObjectReference]*layer
	paused             bool
}

func (a *auditor) auditSet(set *clusterv1.MachineSet, parent setParent) {
	const hashKey = clusterv1.MachineDeploymentUniqueLabel
	hash := fixedLabels(map[string]string{hashKey: cmp.Or(set.Labels[hashKey], set.Spec.Selector.MatchLabels[hashKey])})
	selector := slices.Concat(parent.fixed, stack{hash})
	t := targetOf("MachineSet", set, parent.paused)
	t.own = setAnnotations
	a.compare(t, fieldMetadata, ownMetadata(set), slices.Concat(selector, stack{parent.name, parent.inner.only(sideLabels), parent.outer})...)
	inner := a.compare(t, fieldInner, set.Spec.Template.ObjectMeta, slices.Concat(selector, stack{parent.inner})...)
	a.compareSelector(t, set.Spec.Selector, selector...)

	machines := a.machinesOf(set)
	if len(machines) == 0 {
		return
	}
	name := fixedLabels(map[string]string{clusterv1.MachineSetNameLabel: format.MustFormatValue(set.Name)})
	want := slices.Concat(selector, stack{parent.name, name, inner})
	infrastructure := a.cloneOf(set.Spec.Template.Spec.InfrastructureRef, parent)
	bootstrap := a.cloneOf(set.Spec.Template.Spec.Bootstrap.ConfigRef, parent)
	for _, machine := range machines {
		a.auditMachine(machine, annotations.HasPaused(set), want, infrastructure, bootstrap)
	}
}

// cloneOf takes the copy of an old MachineSet as it stands, since the class has moved on.
func (a *auditor) cloneOf(ref clusterv1.ContractVersionedObjectReference, parent setParent) *clone {
	inner, current := parent.copies[ref]
	if old := (&unstructured.Unstructured{}); !current && a.read(ref, old) {
		inner = &layer{ObjectMeta: metadataAt(old, fieldInner), source: describe(ref.Kind, ref.Name, fieldInner)}
	}
	return &clone{ref, inner}
}

func (a *auditor) auditPools() {
	matchWorkers(a, v1alpha1.GroupPool, a.cluster.Spec.Topology.Workers.MachinePools,
		func(worker *clusterv1.MachinePoolTopology) string { return worker.Name }, a.pools, poolWorker, a.auditPool)
}

func (a *auditor) auditPool(worker *clusterv1.MachinePoolTopology, pool *clusterv1.MachinePool) bool {
	class := a.blueprint.MachinePools[worker.Class]
	if class == nil {
		return false
	}
	fixed := stack{a.base, fixedLabels(map[string]string{clusterv1.ClusterTopologyMachinePoolNameLabel: worker.Name})}
	want := slices.Concat(fixed, a.writtenForWorker("machinePools", worker.Name, worker.Class, worker.Metadata, class.Metadata))
	spec := &pool.Spec.Template.Spec
	t := targetOf(string(v1alpha1.GroupPool), pool, a.awaitsUpgrade(spec.Version))
	a.compare(t, fieldMetadata, ownMetadata(pool), want...)
	a.compare(t, fieldInner, pool.Spec.Template.ObjectMeta, want...)
	a.auditObject(spec.InfrastructureRef, class.InfrastructureMachinePoolTemplate, t.held, fixed...)
	a.auditObject(spec.Bootstrap.ConfigRef, class.BootstrapTemplate, t.held, fixed...)
	return true
}
