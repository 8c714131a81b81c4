package topology

import (
	"encoding/json"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/nodegate/nodegate/internal/rules"
)

const metadataPointer = "/spec/template/metadata"

// operation is one JSON patch of a class.
type operation struct {
	*clusterv1.JSONPatch
	patch    *clusterv1.ClusterClassPatch
	selector *clusterv1.PatchSelector
	index    [3]int
}

func eachOperation(class *clusterv1.ClusterClass, visit func(operation)) {
	for i := range class.Spec.Patches {
		patch := &class.Spec.Patches[i]
		for j := range patch.Definitions {
			definition := &patch.Definitions[j]
			for k := range definition.JSONPatches {
				visit(operation{&definition.JSONPatches[k], patch, &definition.Selector, [3]int{i, j, k}})
			}
		}
	}
}

func (op operation) writes() bool { return op.Op != "remove" }

func (op operation) fixed() bool { return op.Value != nil && op.patch.EnabledIf == "" }

// reachesMetadata reports whether the operation writes at, below or above a template's inner metadata.
func (op operation) reachesMetadata() bool {
	return op.writes() && (strings.HasPrefix(op.Path+"/", metadataPointer+"/") || strings.HasPrefix(metadataPointer, op.Path+"/"))
}

// written is a template that holds only what a fixed operation writes.
func (op operation) written() *unstructured.Unstructured {
	var value any
	_ = json.Unmarshal(op.Value.Raw, &value) // An empty value writes nothing.
	unescape := strings.NewReplacer("~1", "/", "~0", "~")
	for _, step := range slices.Backward(strings.Split(op.Path, "/")[1:]) {
		value = map[string]any{unescape.Replace(step): value}
	}
	content, _ := value.(map[string]any)
	return &unstructured.Unstructured{Object: content}
}

func (op operation) finding(subject, problem, fix string) rules.Finding {
	path := field.NewPath("spec", "patches").Index(op.index[0]).Child("definitions").Index(op.index[1]).Child("jsonPatches").Index(op.index[2])
	return rules.Finding{Path: path, Problem: problem, Fix: fix, Subject: clip(op.patch.Name) + "\x00" + subject}
}

// target is a JSON pointer into the templates of one kind.
type target struct{ kind, pointer string }

// lastWrites holds the index of the last operation on each target. Cluster API applies them in order.
type lastWrites map[target][3]int

func lastWritesOf(class *clusterv1.ClusterClass) lastWrites {
	last := lastWrites{}
	eachOperation(class, func(op operation) { last[target{op.selector.Kind, op.Path}] = op.index })
	return last
}

// follow reports whether a later operation may replace or remove a key that op writes.
func (last lastWrites) follow(op operation, key PatchedKey) bool {
	pointer := metadataPointer + "/" + key.Noun + "s/" + strings.NewReplacer("~", "~0", "/", "~1").Replace(key.Key)
	for ; pointer != ""; pointer = pointer[:strings.LastIndexByte(pointer, '/')] {
		if index, written := last[target{op.selector.Kind, pointer}]; written && slices.Compare(index[:], op.index[:]) > 0 {
			return true
		}
	}
	return false
}
