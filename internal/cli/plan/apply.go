package plan

import (
	"errors"
	"reflect"

	jsonpatch "github.com/evanphx/json-patch/v5"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/nodegate/nodegate/internal/topology/rollout"
)

// applied is the stored object after `kubectl apply`: what the last manifest
// set and this one leaves out goes, and what others set stays.
func applied(stored, written *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	last, recorded := lastApplied(stored)
	original, errOriginal := json.Marshal(editable(last))
	modified, errModified := json.Marshal(editable(written))
	current, errCurrent := stored.MarshalJSON()
	if err := errors.Join(errOriginal, errModified, errCurrent); err != nil {
		return nil, err
	}
	patch, err := jsonmergepatch.CreateThreeWayJSONMergePatch(original, modified, current)
	if err != nil {
		return nil, err
	}
	merged, err := jsonpatch.MergePatch(current, patch)
	if err != nil {
		return nil, err
	}
	result := &unstructured.Unstructured{}
	if err := result.UnmarshalJSON(merged); err != nil {
		return nil, err
	}
	// A merge replaces lists whole, and so would lose the defaults in those of a spec that nobody has edited.
	if recorded && stored.GetGeneration() == 1 && reflect.DeepEqual(last.Object["spec"], written.Object["spec"]) {
		result.Object["spec"] = stored.Object["spec"]
	}
	return result, nil
}

// editable is the part of a manifest that bears on a rollout. Its maps
// are never missing, or a merge would remove the keys of others with them.
func editable(object *unstructured.Unstructured) map[string]any {
	metadata := map[string]any{}
	for _, name := range []string{"labels", "annotations"} {
		entries, _, _ := unstructured.NestedMap(object.Object, "metadata", name)
		delete(entries, corev1.LastAppliedConfigAnnotation)
		if entries == nil {
			entries = map[string]any{}
		}
		metadata[name] = entries
	}
	part := map[string]any{"metadata": metadata}
	if spec, ok := object.Object["spec"]; ok {
		part["spec"] = spec
	}
	return part
}

// lastApplied falls back, where kubectl left no record, on what users write: a
// Cluster's topology, nothing of what that made, and all of any other spec.
func lastApplied(stored *unstructured.Unstructured) (last *unstructured.Unstructured, recorded bool) {
	last = &unstructured.Unstructured{}
	if last.UnmarshalJSON([]byte(stored.GetAnnotations()[corev1.LastAppliedConfigAnnotation])) == nil {
		return last, true
	}
	last.Object = map[string]any{}
	switch {
	case stored.GetKind() == clusterv1.ClusterKind:
		topology, _, _ := unstructured.NestedFieldNoCopy(stored.Object, "spec", "topology")
		last.Object["spec"] = map[string]any{"topology": topology}
	case !rollout.Owned(stored):
		last.Object["spec"] = stored.Object["spec"]
	}
	return last, false
}
