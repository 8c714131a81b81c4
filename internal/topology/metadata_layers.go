package topology

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
)

const (
	fieldMetadata        = "metadata"
	fieldInner           = "spec.template.metadata"
	fieldMachineTemplate = "spec.machineTemplate.metadata"

	sourceFixed = "Cluster API"
)

// side is one of the two maps of metadata.
type side string

const (
	sideLabels      side = "labels"
	sideAnnotations side = "annotations"
)

func (s side) of(metadata clusterv1.ObjectMeta) map[string]string {
	if s == sideLabels {
		return metadata.Labels
	}
	return metadata.Annotations
}

// layer is one contributor to the metadata of an object.
type layer struct {
	clusterv1.ObjectMeta
	source string
	// inTemplate is whether the source is one of the class's templates.
	inTemplate bool
	// withheld annotations are not passed on.
	withheld []string
	// parent is what the layer itself should be made of.
	parent stack
}

// stack is layers in order of precedence.
type stack []layer

func (l *layer) get(s side, key string) (string, bool) {
	value, ok := s.of(l.ObjectMeta)[key]
	return value, ok && (s == sideLabels || !slices.Contains(l.withheld, key))
}

// winner is the layer that decides a key, or nil.
func (st stack) winner(s side, key string) *layer {
	for i := range st {
		if _, ok := st[i].get(s, key); ok {
			return &st[i]
		}
	}
	return nil
}

// origin follows a value up to where it was written, which is where a user would change it.
func (l *layer) origin(s side, key string) *layer {
	above := l.parent.winner(s, key)
	if above == nil || s.of(above.ObjectMeta)[key] != s.of(l.ObjectMeta)[key] {
		return l
	}
	return above.origin(s, key)
}

func (l layer) without(annotations ...string) layer {
	l.withheld = annotations
	return l
}

func (l layer) only(s side) layer {
	if s == sideLabels {
		l.Annotations = nil
	} else {
		l.Labels = nil
	}
	return l
}

func fixedLabels(labels map[string]string) layer {
	return layer{ObjectMeta: clusterv1.ObjectMeta{Labels: labels}, source: sourceFixed}
}

func clonedFrom(groupKind, name string) layer {
	return layer{source: sourceFixed, ObjectMeta: clusterv1.ObjectMeta{Annotations: map[string]string{
		clusterv1.TemplateClonedFromNameAnnotation:      name,
		clusterv1.TemplateClonedFromGroupKindAnnotation: groupKind,
	}}}
}

func clonedFromTemplate(template *unstructured.Unstructured) layer {
	return clonedFrom(template.GroupVersionKind().GroupKind().String(), template.GetName())
}

// templateLayer reads a field of one of the class's templates.
func templateLayer(template *unstructured.Unstructured, field string) layer {
	return layer{ObjectMeta: metadataAt(template, field), source: describe(template.GetKind(), template.GetName(), field), inTemplate: true}
}

func describe(kind, name, field string) string { return kind + "/" + name + " " + field }

func ownMetadata(object metav1.Object) clusterv1.ObjectMeta {
	return clusterv1.ObjectMeta{Labels: object.GetLabels(), Annotations: object.GetAnnotations()}
}

// metadataAt takes a malformed map for an empty one, as no controller could copy it.
func metadataAt(object *unstructured.Unstructured, field string) clusterv1.ObjectMeta {
	path := strings.Split(field, ".")
	labels, _, _ := unstructured.NestedStringMap(object.Object, append(path, string(sideLabels))...)
	annotations, _, _ := unstructured.NestedStringMap(object.Object, append(path, string(sideAnnotations))...)
	return clusterv1.ObjectMeta{Labels: labels, Annotations: annotations}
}
