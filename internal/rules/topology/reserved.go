package topology

import (
	"encoding/json"
	"strings"
	"time"

	controlplanev1 "sigs.k8s.io/cluster-api/api/controlplane/kubeadm/v1beta2"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	runtimev1 "sigs.k8s.io/cluster-api/api/runtime/v1beta2"

	"github.com/nodegate/nodegate/internal/rules"
)

const internalDomain = "internal.cluster.x-k8s.io"

var reservedLabel = rules.Rule[Input]{
	ID:       "topology.reserved-label",
	Severity: rules.Deny,
	Doc: "A label by which Cluster API recognises another kind of Machine. With `cluster.x-k8s.io/control-plane` on a deployment, " +
		"the control plane controller stops, and says why only in its log. A warning on a pool, since only some providers give a pool Machines, " +
		"and for the `deployment-name`, `set-name`, `pool-name` and `control-plane-name` labels on the wrong kind of group.",
	Check: eachEntry(func(_ *Input, e entry) *rules.Finding {
		if !e.isLabel || !e.is(onGroups) {
			return nil
		}
		owner := labelOwner(e.key)
		const stops = "this label makes workers count as control plane Machines, so the control plane controller stops and the cluster never initialises"
		switch {
		case owner == 0 || owner == e.role:
			return nil
		case e.key != clusterv1.MachineControlPlaneLabel:
			return e.warn("Cluster API finds the Machines of a "+owner.kind()+" by this label, so it may count those of this "+e.role.kind()+" among them", e.remove())
		case e.role == onPool:
			return e.warn("If the provider gives the pool Machines, "+stops, e.remove())
		default:
			return e.deny("Whatever its value, "+stops, e.remove())
		}
	}),
}

// labelOwner is the kind of group on whose Machines Cluster API sets the label, or 0.
func labelOwner(key string) role {
	switch key {
	case clusterv1.MachineControlPlaneLabel, clusterv1.MachineControlPlaneNameLabel:
		return onControlPlane
	case clusterv1.ClusterTopologyMachineDeploymentNameLabel, clusterv1.MachineDeploymentNameLabel,
		clusterv1.MachineSetNameLabel, clusterv1.MachineDeploymentUniqueLabel:
		return onDeployment
	case clusterv1.ClusterTopologyMachinePoolNameLabel, clusterv1.MachinePoolNameLabel:
		return onPool
	default:
		return 0
	}
}

var overwrittenLabel = rules.Rule[Input]{
	ID:       "topology.overwritten-label",
	Severity: rules.Warn,
	Doc: "A label that Cluster API sets itself, such as `cluster.x-k8s.io/cluster-name` or `topology.cluster.x-k8s.io/owned`, " +
		"with another value. The value is replaced without a message.",
	Check: eachEntry(func(in *Input, e entry) *rules.Finding {
		if !e.isLabel || e.role == onClass {
			return nil
		}
		if with := replacement(in, e); with != "" {
			return e.warn("Cluster API replaces the value of this label with "+with, "Remove the label, or use a key of your own")
		}
		return nil
	}),
}

// replacement describes the value that Cluster API gives the label. It is empty if the user's value stays.
func replacement(in *Input, e entry) string {
	if e.key != clusterv1.ClusterNameLabel && e.key != clusterv1.ClusterTopologyOwnedLabel && labelOwner(e.key) != e.role {
		return ""
	}
	var same bool
	var with string
	switch e.key {
	case clusterv1.ClusterNameLabel:
		same, with = !e.inClass && e.value == in.Cluster.Name, "the Cluster's name"
	case clusterv1.ClusterTopologyOwnedLabel, clusterv1.MachineControlPlaneLabel:
		same, with = e.value == "", "the empty string"
	case clusterv1.ClusterTopologyMachineDeploymentNameLabel, clusterv1.ClusterTopologyMachinePoolNameLabel:
		same, with = !e.inClass && e.value == e.name, "the worker's name"
	default:
		with = "a generated one on every Machine"
	}
	if same {
		return ""
	}
	return with
}

var reservedAnnotation = rules.Rule[Input]{
	ID:       "topology.reserved-annotation",
	Severity: rules.Deny,
	Doc: "An annotation in which Cluster API keeps its own state, or that is meant for a single Machine, on a control plane or worker. " +
		"On a kubeadm control plane, `cluster.x-k8s.io/cloned-from-name` or a wrong `cloned-from-groupkind` has every Machine replaced without end, " +
		"and a `remediation-in-progress` that is not a JSON object stops the controller. " +
		"Other keys and places get a warning, and so does a class that is known to use another control plane provider.",
	Check: eachEntry(checkReservedAnnotation),
}

func checkReservedAnnotation(in *Input, e entry) *rules.Finding {
	if e.isLabel || !e.is(onGroups) {
		return nil
	}
	if e.role == onControlPlane {
		if f := checkControlPlaneAnnotation(in, e); f != nil {
			return f
		}
	}
	switch {
	case e.key == clusterv1.RemediateMachineAnnotation:
		return e.warn("Every Machine gets this annotation, new ones too, so a health check would replace them without end", annotateOneMachine)
	case e.key == clusterv1.DeleteMachineAnnotation:
		return e.warn("Every Machine gets this annotation, so it picks none to delete first", annotateOneMachine)
	case e.key == controlplanev1.PreTerminateHookCleanupAnnotation && e.is(onWorkers):
		return e.warn("Only the control plane controller removes this hook, so a worker Machine would never finish deleting", e.remove())
	case isBookkeeping(e):
		return e.warn("Cluster API keeps its own state in this annotation, so your value is overwritten or misleads a controller", e.remove())
	default:
		return nil
	}
}

const annotateOneMachine = "Remove it here, and annotate the one Machine"

func isBookkeeping(e entry) bool {
	switch e.key {
	case clusterv1.TemplateClonedFromNameAnnotation, clusterv1.TemplateClonedFromGroupKindAnnotation,
		clusterv1.RevisionAnnotation, clusterv1.DesiredReplicasAnnotation, clusterv1.MaxReplicasAnnotation,
		clusterv1.DisableMachineCreateAnnotation, clusterv1.TopologyDryRunAnnotation, annotationConversionData,
		controlplanev1.RemediationInProgressAnnotation, controlplanev1.RemediationForAnnotation,
		controlplanev1.PreTerminateHookCleanupAnnotation, runtimev1.PendingHooksAnnotation, runtimev1.OkToDeleteAnnotation:
		return true
	default:
		return within(e.domain(), internalDomain)
	}
}

func checkControlPlaneAnnotation(in *Input, e entry) *rules.Finding {
	const endless = "This annotation overwrites the mark that shows a control plane Machine to be current, so Machines are replaced without end"
	switch e.key {
	case clusterv1.TemplateClonedFromNameAnnotation:
		return denyForKubeadm(in, e, endless)
	case clusterv1.TemplateClonedFromGroupKindAnnotation:
		if !strings.Contains(e.value, clusterv1.TemplateSuffix+".") {
			return denyForKubeadm(in, e, endless)
		}
		// The value that Cluster API would write itself does no harm, and only the class tells which that is.
		if in.Class == nil {
			return nil
		}
		ref := in.Class.Spec.ControlPlane.MachineInfrastructure.TemplateRef
		if group, _, _ := strings.Cut(ref.APIVersion, "/"); e.value == ref.Kind+"."+group {
			return nil
		}
		f := denyForKubeadm(in, e, endless)
		if f != nil {
			f.CrossObject = !e.inClass
		}
		return f
	case controlplanev1.RemediationInProgressAnnotation:
		if json.Unmarshal([]byte(e.value), &struct{}{}) != nil {
			return denyForKubeadm(in, e, "The control plane controller keeps a JSON object in this annotation, and stops at anything else")
		}
	case clusterv1.MachineCertificatesExpiryDateAnnotation:
		if _, err := time.Parse(time.RFC3339, e.value); err != nil {
			return e.warn("The value is not an RFC 3339 time, so every reconcile of a control plane Machine ends in an error", annotateOneMachine)
		}
		return e.warn("Every control plane Machine gets this expiry date, new ones too, so rollout.before would replace them without end", annotateOneMachine)
	}
	return nil
}

// denyForKubeadm returns nil if the class names another control plane provider, which may not read the key.
func denyForKubeadm(in *Input, e entry, problem string) *rules.Finding {
	if in.Class != nil {
		if kind := in.Class.Spec.ControlPlane.TemplateRef.Kind; kind != "" && kind != "KubeadmControlPlaneTemplate" {
			return nil
		}
	}
	return e.deny(problem, e.remove())
}
