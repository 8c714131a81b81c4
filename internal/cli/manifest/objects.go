package manifest

import (
	"slices"
	"strings"
)

// found is an object, or in its place the reason why there is none.
type found struct {
	document *Document
	err      *Error
}

// objectsIn parses a chunk and unpacks its Lists.
func objectsIn(c chunk) []found {
	if c.badSeparator {
		return []found{{err: errorAt(c.line-1, `invalid YAML: kubectl allows only a comment after "---". Start the document on the next line`)}}
	}
	var objects []found
	roots, err := parse(c)
	for _, root := range roots {
		if root.kind != nullKind {
			objects = appendObjects(objects, root)
		}
	}
	if err != nil {
		objects = append(objects, found{err: err})
	}
	return objects
}

func appendObjects(objects []found, v value) []found {
	apiVersion, kind := v.textOf("apiVersion"), v.textOf("kind")
	if apiVersion == "" || kind == "" {
		return append(objects, found{err: notAnObject(&v)})
	}
	itemKind, isList := strings.CutSuffix(kind, "List")
	items := v.member("items")
	if !isList || items == nil {
		metadata := v.member("metadata")
		return append(objects, found{document: &Document{
			Line: int(v.line), APIVersion: apiVersion, Kind: kind,
			Name: metadata.textOf("name"), Namespace: metadata.textOf("namespace"), root: v,
		}})
	}
	if items.kind != listKind && items.kind != nullKind {
		return append(objects, found{err: errorAt(int(items.line), `the items of a List must be a list. Start each with "- "`)})
	}
	for _, item := range items.children {
		// The API server leaves the type out of a typed list's items.
		if item.kind == objectKind && itemKind != "" && item.textOf("apiVersion") == "" && item.textOf("kind") == "" {
			item = withType(item, apiVersion, itemKind)
		}
		objects = appendObjects(objects, item)
	}
	return objects
}

func withType(item value, apiVersion, kind string) value {
	member := func(key, text string) value {
		return value{key: key, text: text, kind: stringKind, merged: true, line: item.line, column: item.column}
	}
	typed := newObject(slices.Concat(item.children, []value{member("apiVersion", apiVersion), member("kind", kind)}))
	typed.line, typed.column = item.line, item.column
	return typed
}

func notAnObject(v *value) *Error {
	err := &Error{Line: int(v.line), stray: !resemblesObject(v)}
	switch {
	case v.kind == listKind:
		err.Message = `not a Kubernetes object: this is a list. Separate objects with "---" lines, or put them in a List`
		err.stray = len(v.children) == 0 || !resemblesObject(&v.children[0])
	case v.kind != objectKind:
		err.Message = "not a Kubernetes object: this is a single value, with no apiVersion and kind"
	case v.textOf("apiVersion") != "":
		err.Message = "not a Kubernetes object: kind is missing"
	case v.textOf("kind") != "":
		err.Message = "not a Kubernetes object: apiVersion is missing"
	default:
		err.Message = "not a Kubernetes object: apiVersion and kind are missing"
	}
	return err
}

// resemblesObject tells a manifest that lost a line from a Chart.yaml or a values file.
func resemblesObject(v *value) bool {
	marks := 0
	for i := range v.children {
		switch strings.ToLower(v.children[i].key) {
		case "apiversion", "kind", "metadata", "spec", "items":
			marks++
		}
	}
	return marks >= 2
}
