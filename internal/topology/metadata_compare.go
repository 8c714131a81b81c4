package topology

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/annotations"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/condition"
	"github.com/nodegate/nodegate/internal/rules"
)

// No valid key or label value is longer, but nothing validates those inside a provider's template.
const maxKeyBytes = 253 + len("/") + 63

// target is an object under audit.
type target struct {
	kind, name string
	held       bool
	// filtered objects lose the keys of AuditOptions.ProviderPrefixes.
	filtered bool
	// open objects may have extra keys even in an exact audit.
	open bool
	// own annotations are the object's controller's to write.
	own []string
	// template is the one whose patches reach the object.
	template *unstructured.Unstructured
}

func targetOf(kind string, object metav1.Object, held bool) target {
	return target{kind: kind, name: object.GetName(), held: held || annotations.HasPaused(object)}
}

// compare checks one block of metadata, and returns it as a layer for the objects made from it.
func (a *auditor) compare(t target, field string, found clusterv1.ObjectMeta, want ...layer) layer {
	for _, s := range [...]side{sideLabels, sideAnnotations} {
		a.compareMap(t, mapField{field, s, string(s)}, s.of(found), want, a.Exact && !t.open)
	}
	return layer{ObjectMeta: found, source: describe(t.kind, t.name, field), parent: want}
}

// compareSelector is always exact: a key too many selects fewer Machines.
func (a *auditor) compareSelector(t target, selector metav1.LabelSelector, want ...layer) {
	a.compareMap(t, mapField{"spec.selector", sideLabels, "matchLabels"}, selector.MatchLabels, want, true)
}

type mapField struct {
	parent string
	side   side
	name   string
}

func (a *auditor) compareMap(t target, field mapField, found map[string]string, want stack, exact bool) {
	for i := range want {
		for key, wanted := range field.side.of(want[i].ObjectMeta) {
			value, present := found[key]
			if (present && value == wanted) || want.winner(field.side, key) != &want[i] {
				continue
			}
			problem := v1alpha1.ProblemMissing
			if present {
				problem = v1alpha1.ProblemDifferent
			}
			a.differs(t, field, v1alpha1.Difference{Key: key, Problem: problem, Wanted: wanted, Found: value}, &want[i])
		}
	}
	if !exact {
		return
	}
	for key, value := range found {
		if want.winner(field.side, key) == nil {
			a.differs(t, field, v1alpha1.Difference{Key: key, Problem: v1alpha1.ProblemExtra, Found: value}, &layer{})
		}
	}
}

func (a *auditor) differs(t target, field mapField, d v1alpha1.Difference, from *layer) {
	isProviders := func(prefix string) bool { return strings.HasPrefix(d.Key, prefix) }
	if (t.filtered && slices.ContainsFunc(a.ProviderPrefixes, isProviders)) || (field.side == sideAnnotations && slices.Contains(t.own, d.Key)) {
		return
	}
	if t.template != nil && from.source != sourceFixed {
		if patch, found := a.patchOf(t, field, d.Key); found {
			a.skip("Keys that patch " + rules.Quote(patch) + " may write")
			return
		}
	}
	if field.side == sideAnnotations {
		d.Wanted, d.Found = "", ""
	}
	origin := from.origin(field.side, d.Key)
	d.Kind, d.Name, d.Field, d.Source = t.kind, t.name, field.parent+"."+field.name, origin.source
	for _, text := range []*string{&d.Key, &d.Wanted, &d.Found} {
		*text = condition.Clip(*text, maxKeyBytes)
	}
	a.result.Differences = append(a.result.Differences, Difference{Difference: d, Held: t.held, InTemplate: from.inTemplate})
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// patchOf names a patch that may write the key. Rendering it would take a child process for every event.
func (a *auditor) patchOf(t target, field mapField, key string) (string, bool) {
	// Whatever is made from a template gets its inner metadata. Only an external patch can reach a copy's outer.
	pointer := "/spec/template/metadata/" + field.name + "/" + pointerEscapes.Replace(key) + "/"
	outer := field.parent == fieldMetadata && t.kind == t.template.GetKind()
	for _, patch := range a.blueprint.ClusterClass.Spec.Patches {
		if patch.External != nil && patch.External.GeneratePatchesExtension != "" {
			return patch.Name, true
		}
		for _, definition := range patch.Definitions {
			writes := func(p clusterv1.JSONPatch) bool { return strings.HasPrefix(pointer, p.Path+"/") }
			if !outer && definition.Selector.Kind == t.template.GetKind() && slices.ContainsFunc(definition.JSONPatches, writes) {
				return patch.Name, true
			}
		}
	}
	return "", false
}
