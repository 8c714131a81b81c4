package impact

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/rules/schema"
)

// differences lists the paths at which two JSON values differ. A list counts as one value.
func differences(path *field.Path, before, after any) []string {
	if reflect.DeepEqual(before, after) {
		return nil
	}
	at := path.String()
	keyed := strings.HasSuffix(at, ".labels") || strings.HasSuffix(at, ".annotations")
	// Elsewhere an empty object is a choice, as of one backend among several.
	emptyIsAbsent := keyed || strings.HasSuffix(at, ".metadata")
	a, aIsObject := before.(map[string]any)
	b, bIsObject := after.(map[string]any)
	if (!aIsObject && before != nil) || (!bIsObject && after != nil) {
		return []string{at}
	}
	var found []string
	for _, key := range sets.List(sets.KeySet(a).Insert(slices.Collect(maps.Keys(b))...)) {
		child := schema.Child(path, key)
		if keyed {
			child = rules.Key(path, key)
		}
		found = append(found, differences(child, a[key], b[key])...)
	}
	if len(found) == 0 && aIsObject != bIsObject && !emptyIsAbsent {
		return []string{at}
	}
	return found
}

func differencesAt(before, after *unstructured.Unstructured, path ...string) []string {
	a, _, _ := unstructured.NestedFieldNoCopy(before.Object, path...)
	b, _, _ := unstructured.NestedFieldNoCopy(after.Object, path...)
	return differences(field.NewPath(path[0], path[1:]...), a, b)
}

func objectDifferences(before, after *unstructured.Unstructured) []string {
	return slices.Concat(differencesAt(before, after, "spec"),
		differencesAt(before, after, "metadata", "labels"), differencesAt(before, after, "metadata", "annotations"))
}

// specDifferences names the kind beside each path, since the object is not the group's own.
func specDifferences(before, after *unstructured.Unstructured) []string {
	switch {
	case before == nil && after == nil:
		return nil
	case before == nil || after == nil:
		return []string{"spec.controlPlane.machineInfrastructure"}
	}
	paths := differencesAt(before, after, "spec")
	for i, path := range paths {
		paths[i] = inKind(after, path)
	}
	return paths
}

func inKind(object *unstructured.Unstructured, path string) string {
	return schema.Child(nil, object.GetKind()).String() + " " + path
}

func isUnder(path string, parents []string) bool {
	return slices.ContainsFunc(parents, func(parent string) bool {
		return path == parent || strings.HasPrefix(path, parent+".")
	})
}

func under(paths []string, parents ...string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !isUnder(path, parents) })
}

func without(paths []string, parents ...string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return isUnder(path, parents) })
}

func firstFew(paths []string) []string {
	const maxPaths = 10
	slices.Sort(paths)
	if paths = slices.Compact(paths); len(paths) > maxPaths {
		return append(paths[:maxPaths], Plural(len(paths)-maxPaths, "other field"))
	}
	return paths
}

func text(object *unstructured.Unstructured, path ...string) string {
	value, _, _ := unstructured.NestedString(object.Object, path...)
	return value
}
