package topology

import (
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/nodegate/nodegate/internal/rules"
)

// PatchedKey is a label or annotation that Kubernetes refuses. It lacks the value, which may be a variable's.
type PatchedKey struct{ Kind, Noun, Key string }

// Rendered is the outcome of applying a class's patches for the judged Cluster.
type Rendered struct {
	BadKeys []PatchedKey
	// Problem says why there is no outcome.
	Problem string
}

// InvalidKeys looks at an object's own metadata, and at that of its template.
func InvalidKeys(object *unstructured.Unstructured) []PatchedKey {
	var keys []PatchedKey
	for _, parent := range [][]string{{"metadata"}, {"spec", "template", "metadata"}} {
		for _, noun := range []string{"label", "annotation"} {
			held, _, _ := unstructured.NestedFieldNoCopy(object.Object, append(parent, noun+"s")...)
			entries, _ := held.(map[string]any)
			for key, value := range entries {
				text, isText := value.(string)
				e := entry{site: site{role: onCluster}, isLabel: noun == "label", key: key, value: text}
				if value != nil && (!isText || checkLabelKey(nil, e) != nil || checkLabelValue(nil, e) != nil || checkAnnotationKey(nil, e) != nil) {
					keys = append(keys, PatchedKey{Kind: clip(object.GetKind()), Noun: noun, Key: clip(key)})
				}
			}
		}
	}
	return keys
}

const mendPatch = `Write a valid key and a string value, for a label up to 63 letters, digits, "-", "_" and "."`

// Finding words the fault for a Cluster.
func (k PatchedKey) Finding() rules.Finding {
	return rules.Finding{
		Rule:    patchMetadataID,
		Path:    field.NewPath("spec", "topology"),
		Problem: "The class's patches give the " + rules.Quote(k.Kind) + " an invalid " + k.Noun + " " + rules.Quote(k.Key) + ", so Cluster API cannot build it",
		Fix:     mendPatch,
		Subject: k.Kind + "\x00" + k.Noun + "\x00" + k.Key, CrossObject: true,
	}
}

const patchMetadataID = "blueprint.patch-metadata"

var patchMetadata = rules.Rule[Input]{
	ID:       patchMetadataID,
	Severity: rules.Deny,
	Doc: "A patch that writes a label or annotation which Kubernetes refuses. Cluster API builds the control plane and never the worker. " +
		"A fixed value is found on the class, and only warns if a later patch may replace it. " +
		"One that depends on variables or `enabledIf` is found on the Cluster, by rendering the patches.",
	Check: func(in *Input) []rules.Finding {
		var findings []rules.Finding
		if in.Rendered != nil {
			if in.Rendered.Problem != "" {
				return []rules.Finding{rules.NotChecked(field.NewPath("spec", "topology"), in.Rendered.Problem)}
			}
			for _, key := range in.Rendered.BadKeys {
				findings = append(findings, key.Finding())
			}
		}
		if !in.judgesClass() {
			return findings
		}
		later := sync.OnceValue(func() lastWrites { return lastWritesOf(in.Class) })
		eachOperation(in.Class, func(op operation) {
			if !op.fixed() || !op.reachesMetadata() {
				return
			}
			for _, key := range InvalidKeys(op.written()) {
				f := op.finding(key.Noun+"\x00"+key.Key,
					"The patch writes an invalid "+key.Noun+" "+rules.Quote(key.Key)+", so Cluster API cannot build what it patches", mendPatch)
				if later().follow(op, key) {
					f.Severity, f.Problem = rules.Warn, f.Problem+" unless a later patch always replaces it"
				}
				findings = append(findings, f)
			}
		})
		return findings
	},
}

var patchDropped = rules.Rule[Input]{
	ID:       "blueprint.patch-dropped",
	Severity: rules.Warn,
	Doc:      "A patch to a control plane template's `machineTemplate.metadata`. Cluster API drops it without a message.",
	Check: func(in *Input) []rules.Finding {
		var findings []rules.Finding
		if !in.judgesClass() {
			return nil
		}
		eachOperation(in.Class, func(op operation) {
			const dropped = "/spec/template/spec/machineTemplate/metadata"
			if op.writes() && ptr.Deref(op.selector.MatchResources.ControlPlane, false) && strings.HasPrefix(op.Path+"/", dropped+"/") {
				findings = append(findings, op.finding(op.Path, "Cluster API drops patches to the control plane's machineTemplate.metadata",
					"Set it in the controlPlane.metadata of the class or the Cluster"))
			}
		})
		return findings
	},
}

// NeedsRendering reports whether only rendering shows what metadata the class's patches write.
func NeedsRendering(class *clusterv1.ClusterClass) bool {
	var needs bool
	eachOperation(class, func(op operation) { needs = needs || (!op.fixed() && op.reachesMetadata()) })
	return needs
}
