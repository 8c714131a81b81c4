package topology

import (
	"maps"
	"slices"
	"sync/atomic"
	"unique"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
)

var machineConditions = []string{
	clusterv1.MachineReadyCondition, clusterv1.MachineAvailableCondition, clusterv1.MachineUpToDateCondition, clusterv1.MachineDeletingCondition,
	// Node group health reads these.
	clusterv1.MachineNodeReadyCondition, clusterv1.MachineNodeHealthyCondition, clusterv1.PausedCondition,
	clusterv1.MachineBootstrapConfigReadyCondition, clusterv1.MachineInfrastructureReadyCondition,
}

// Slim drops from one of Cluster API's objects what nodegate never reads, before it is cached.
func Slim(object any) {
	switch o := object.(type) {
	case *clusterv1.Cluster:
		delete(o.Annotations, corev1.LastAppliedConfigAnnotation)
		o.Status.Deprecated, o.Status.Conditions = nil, slimConditions(o.Status.Conditions, clusterConditions)
	case *clusterv1.MachineDeployment:
		o.Status.Deprecated = nil
		shareMaps(&o.ObjectMeta)
		o.Spec.Template.Labels = shared(o.Spec.Template.Labels)
	case *clusterv1.MachineSet:
		o.Status = clusterv1.MachineSetStatus{}
		o.Spec.Template.Annotations = shared(o.Spec.Template.Annotations)
		shareMaps(&o.ObjectMeta)
	case *clusterv1.Machine:
		status := &o.Status
		status.Deprecated, status.NodeInfo, status.Addresses = nil, nil, nil
		status.Conditions = slimConditions(status.Conditions, machineConditions)
		o.Finalizers = nil
		intern(&o.Kind, &o.APIVersion, &o.Spec.ClusterName, &o.Spec.Version, &status.Phase)
		for _, ref := range []*clusterv1.ContractVersionedObjectReference{&o.Spec.InfrastructureRef, &o.Spec.Bootstrap.ConfigRef} {
			intern(&ref.APIGroup, &ref.Kind)
		}
		shareMaps(&o.ObjectMeta)
	case *metav1.PartialObjectMetadata:
		if _, member := o.Labels[clusterv1.ClusterNameLabel]; member {
			o.Finalizers, o.UID = nil, ""
			intern(&o.Kind, &o.APIVersion)
			if !ownedBy(o, clusterv1.ClusterKind) {
				o.OwnerReferences = nil
			}
			shareMaps(&o.ObjectMeta)
		}
	case *unstructured.Unstructured:
		slimOwned(o)
	}
}

var clusterConditions = []string{clusterv1.ClusterTopologyReconciledCondition, clusterv1.ClusterControlPlaneInitializedCondition}

func slimConditions(all []metav1.Condition, types []string) []metav1.Condition {
	var kept []metav1.Condition
	for _, c := range all {
		if i := slices.Index(types, c.Type); i >= 0 {
			c.Type, c.Status, c.Reason, c.Message = types[i], unique.Make(c.Status).Value(), unique.Make(c.Reason).Value(), ""
			kept = append(kept, c)
		}
	}
	return slices.Clone(kept)
}

// slimOwned cuts a control plane or a Cluster's copy of a template. A class's template stays whole.
func slimOwned(object *unstructured.Unstructured) {
	if _, owned := object.GetLabels()[clusterv1.ClusterTopologyOwnedLabel]; !owned || ownedBy(object, clusterv1.ClusterClassKind) {
		return
	}
	for _, path := range [][]string{{"spec", "template", "spec"}, {"spec", "kubeadmConfigSpec"}, {"status", "deprecated"}, {"status", "conditions"}} {
		unstructured.RemoveNestedField(object.Object, path...)
	}
	object.Object = internTree(object.Object).(map[string]any)
}

func ownedBy(object metav1.Object, kind string) bool {
	return slices.ContainsFunc(object.GetOwnerReferences(), func(owner metav1.OwnerReference) bool { return owner.Kind == kind })
}

func intern(texts ...*string) {
	for _, text := range texts {
		*text = unique.Make(*text).Value()
	}
}

// internTree shares the keys and strings of an untyped object, which are most of its size.
func internTree(value any) any {
	switch v := value.(type) {
	case string:
		return unique.Make(v).Value()
	case map[string]any:
		fresh := make(map[string]any, len(v))
		for key, item := range v {
			fresh[unique.Make(key).Value()] = internTree(item)
		}
		return fresh
	default:
		return value
	}
}

func shareMaps(object *metav1.ObjectMeta) {
	intern(&object.Namespace)
	for i := range object.OwnerReferences {
		owner := &object.OwnerReferences[i]
		intern(&owner.APIVersion, &owner.Kind, &owner.Name)
	}
	object.Labels, object.Annotations = shared(object.Labels), shared(object.Annotations)
}

// A map in recent outlives its object, so only small ones go there.
const maxSharedBytes = 1 << 10

// recent holds maps by their hash. A collision only costs a chance to share.
var recent [1 << 14]atomic.Pointer[map[string]string]

// shared gives the Machines of a set, and the objects of each, one copy of their labels. Cached objects are never changed.
func shared(entries map[string]string) map[string]string {
	size := 0
	for key, value := range entries {
		size += len(key) + len(value)
	}
	if size == 0 || size > maxSharedBytes {
		return entries
	}
	slot := &recent[hashOf(entries)%uint64(len(recent))]
	if known := slot.Load(); known != nil && maps.Equal(*known, entries) {
		return *known
	}
	slot.Store(&entries)
	return entries
}
