package topology

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	controlplanev1 "sigs.k8s.io/cluster-api/api/controlplane/kubeadm/v1beta2"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/annotations"
	"sigs.k8s.io/cluster-api/util/labels"
	"sigs.k8s.io/cluster-api/util/labels/format"
)

// machineAnnotations are written by the control plane's controller on a Machine or its bootstrap config.
var machineAnnotations = []string{
	controlplanev1.PreTerminateHookCleanupAnnotation, controlplanev1.RemediationForAnnotation,
	"controlplane.cluster.x-k8s.io/kubeadm-cluster-configuration", clusterv1.MachineCertificatesExpiryDateAnnotation,
}

func (a *auditor) auditControlPlane() {
	ref, template := a.cluster.Spec.ControlPlaneRef, a.blueprint.ControlPlane.Template
	switch {
	case a.controlPlaneErr != nil:
		a.unread(ref, a.controlPlaneErr)
		return
	case a.controlPlane == nil:
		a.notCreated(strings.TrimSuffix(template.GetKind(), clusterv1.TemplateSuffix), "")
		return
	}
	written := a.written("controlPlane", "controlPlane", a.cluster.Spec.Topology.ControlPlane.Metadata, a.blueprint.ClusterClass.Spec.ControlPlane.Metadata)
	t := targetOf(ref.Kind, a.controlPlane, a.awaitsUpgrade(a.controlPlaneVersion()))
	patched := t
	patched.template, patched.own = template, []string{controlplanev1.RemediationInProgressAnnotation}
	a.compare(patched, fieldMetadata, ownMetadata(a.controlPlane),
		slices.Concat(stack{a.base, clonedFromTemplate(template)}, written, stack{templateLayer(template, fieldInner)})...)
	if !a.blueprint.HasControlPlaneInfrastructureMachine() {
		return
	}

	machineTemplate := a.compare(t, fieldMachineTemplate, metadataAt(a.controlPlane, fieldMachineTemplate),
		slices.Concat(stack{a.base}, written, stack{templateLayer(template, "spec.template."+fieldMachineTemplate)})...)
	want := stack{a.base, fixedLabels(map[string]string{
		clusterv1.MachineControlPlaneLabel:     "",
		clusterv1.MachineControlPlaneNameLabel: format.MustFormatValue(ref.Name),
	}), machineTemplate}
	copyRef := machineTemplateRef(a.controlPlane)
	current := clone{copyRef, a.auditCopy(copyRef, a.blueprint.ControlPlane.InfrastructureMachineTemplate, t.held, a.base)}
	paused := annotations.HasPaused(a.controlPlane)
	for _, machine := range a.controlPlaneMachines() {
		infrastructure := &current
		if isOutdated(machine) {
			// The copy that it was made from may be gone.
			infrastructure = &clone{}
		}
		a.auditMachine(machine, paused, want, infrastructure, nil)
	}
}

// machineTemplateRef reads either contract's reference to the control plane's machine template.
func machineTemplateRef(controlPlane *unstructured.Unstructured) clusterv1.ContractVersionedObjectReference {
	ref, found, _ := unstructured.NestedStringMap(controlPlane.Object, "spec", "machineTemplate", "spec", "infrastructureRef")
	group := ref["apiGroup"]
	if !found {
		ref, _, _ = unstructured.NestedStringMap(controlPlane.Object, "spec", "machineTemplate", "infrastructureRef")
		group = schema.FromAPIVersionAndKind(ref["apiVersion"], "").Group
	}
	return clusterv1.ContractVersionedObjectReference{APIGroup: group, Kind: ref["kind"], Name: ref["name"]}
}

func isOutdated(machine *clusterv1.Machine) bool {
	return meta.IsStatusConditionFalse(machine.Status.Conditions, clusterv1.MachineUpToDateCondition)
}

// clone is the copy of a template that a Machine's object is made from. With no inner, it is unknown.
type clone struct {
	ref   clusterv1.ContractVersionedObjectReference
	inner *layer
}

// auditMachine takes a nil clone for an object that is made from no template.
func (a *auditor) auditMachine(machine *clusterv1.Machine, held bool, want stack, infrastructure, bootstrap *clone) {
	if machine.DeletionTimestamp != nil {
		return
	}
	t := machineTarget("Machine", machine, held)
	own := a.compare(t, fieldMetadata, ownMetadata(machine), want...)
	a.auditMachinePart(machine.Spec.InfrastructureRef, t.held, want, infrastructure)
	a.auditMachinePart(machine.Spec.Bootstrap.ConfigRef, t.held, want, bootstrap)

	if found, listed := a.NodeLabels[machine.Status.NodeRef.Name]; listed {
		own.ObjectMeta = clusterv1.ObjectMeta{Labels: labels.GetManagedLabels(machine.Labels)}
		node := target{kind: "Node", name: machine.Status.NodeRef.Name, held: t.held, filtered: true, open: true}
		a.compare(node, fieldMetadata, clusterv1.ObjectMeta{Labels: found}, own)
	}
}

func (a *auditor) auditMachinePart(ref clusterv1.ContractVersionedObjectReference, held bool, want stack, from *clone) {
	object := &metav1.PartialObjectMetadata{}
	if !a.read(ref, object) {
		return
	}
	t := machineTarget(ref.Kind, object, held)
	switch {
	case from == nil:
	case from.inner == nil:
		t.open = true
	default:
		want = slices.Concat(stack{clonedFrom(from.ref.GroupKind().String(), from.ref.Name)}, want, stack{*from.inner})
	}
	a.compare(t, fieldMetadata, ownMetadata(object), want...)
}

func machineTarget(kind string, object metav1.Object, held bool) target {
	t := targetOf(kind, object, held)
	t.filtered, t.own = true, machineAnnotations
	return t
}
