package plan

import (
	"reflect"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/nodegate/nodegate/internal/impact"
	"github.com/nodegate/nodegate/internal/topology/rollout"
)

// inferDefaults stands in for the dry run of a template. One that was created from the same
// spec shows the provider's defaults. Where the dump cannot settle them, the template is marked.
func (d *Dump) inferDefaults(edit rollout.Edit, written *unstructured.Unstructured) {
	models := []*unstructured.Unstructured{edit.Before}
	if edit.Before == nil {
		models = d.siblings(written)
	}
	var doubtful bool
	for _, model := range models {
		last, recorded := lastApplied(model)
		same := recorded && reflect.DeepEqual(last.Object["spec"], written.Object["spec"])
		if same && model.GetGeneration() == 1 {
			edit.After.Object["spec"] = model.Object["spec"]
			return
		}
		doubtful = doubtful || same || !recorded
	}
	if doubtful {
		edit.After.SetAnnotations(labels.Merge(edit.After.GetAnnotations(), labels.Set{impact.UndefaultedAnnotation: ""}))
	}
}

// siblings are the templates of the same kind that users wrote.
func (d *Dump) siblings(template *unstructured.Unstructured) (found []*unstructured.Unstructured) {
	gvk := template.GroupVersionKind()
	templates := d.kinds[gvk.GroupKind()]
	for _, r := range templates.all {
		if sibling := (&unstructured.Unstructured{}); templates.get(gvk, r.key, sibling) == nil && !rollout.Owned(sibling) {
			found = append(found, sibling)
		}
	}
	return found
}
