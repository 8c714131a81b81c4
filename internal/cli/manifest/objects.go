package manifest

import (
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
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
	values, err := parse(c)
	for _, value := range values {
		if jsontext.Value(value.json).Kind() != 'n' {
			objects = appendObjects(objects, value.json, &origin{parsed: value}, Document{})
		}
	}
	if err != nil {
		objects = append(objects, found{err: err})
	}
	return objects
}

// members is the top level of a JSON object.
type members map[string]jsontext.Value

// membersOf is empty for anything but an object.
func membersOf(raw jsontext.Value) members {
	m := members{}
	_ = json.Unmarshal(raw, &m) // The text is valid, so an error only says that it is no object.
	return m
}

// text is empty unless the member is a string, a number or a boolean.
func (m members) text(key string) string {
	switch raw := m[key]; raw.Kind() {
	case '"':
		unquoted, _ := jsontext.AppendUnquote(nil, raw) // It is valid.
		return string(unquoted)
	case '0', 't', 'f':
		return string(raw)
	default:
		return ""
	}
}

func (m members) describe(raw []byte) *Document {
	metadata := membersOf(m["metadata"])
	return &Document{
		APIVersion: m.text("apiVersion"), Kind: m.text("kind"), Name: metadata.text("name"), Namespace: metadata.text("namespace"), json: raw,
	}
}

// appendObjects takes from implied the type that the API server leaves out of a typed list's items.
func appendObjects(objects []found, raw jsontext.Value, from *origin, implied Document) []found {
	m := membersOf(raw)
	if raw.Kind() == '{' && implied.Kind != "" && m.text("apiVersion") == "" && m.text("kind") == "" {
		// Strings and values that were just decoded always encode.
		m["apiVersion"], _ = json.Marshal(implied.APIVersion)
		m["kind"], _ = json.Marshal(implied.Kind)
		raw, _ = json.Marshal(m, json.Deterministic(true))
	}
	document := m.describe(raw)
	if document.APIVersion == "" || document.Kind == "" {
		return append(objects, found{err: notAnObject(raw, m, from.line())})
	}
	itemKind, isList := strings.CutSuffix(document.Kind, "List")
	if !isList || m["items"] == nil {
		document.origin = from
		return append(objects, found{document: document})
	}
	var items []jsontext.Value
	if json.Unmarshal(m["items"], &items) != nil {
		return append(objects, found{err: errorAt(from.locate(".items").Line, `the items of a List must be a list. Start each with "- "`)})
	}
	for i, item := range items {
		within := &origin{parsed: from.parsed, items: fmt.Sprintf("%s.items[%d]", from.items, i)}
		objects = appendObjects(objects, item, within, Document{APIVersion: document.APIVersion, Kind: itemKind})
	}
	return objects
}

func notAnObject(raw jsontext.Value, m members, line int) *Error {
	err := &Error{Line: line, stray: !m.resemblesObject()}
	var items []jsontext.Value
	switch {
	case raw.Kind() == '[' && json.Unmarshal(raw, &items) == nil:
		err.Message = `not a Kubernetes object: this is a list. Separate objects with "---" lines, or put them in a List`
		err.stray = len(items) == 0 || !membersOf(items[0]).resemblesObject()
	case raw.Kind() != '{':
		err.Message = "not a Kubernetes object: this is a single value, with no apiVersion and kind"
	case m.text("apiVersion") != "":
		err.Message = "not a Kubernetes object: kind is missing"
	case m.text("kind") != "":
		err.Message = "not a Kubernetes object: apiVersion is missing"
	default:
		err.Message = "not a Kubernetes object: apiVersion and kind are missing"
	}
	return err
}

// resemblesObject tells a manifest that lost a line from a Chart.yaml or a values file.
func (m members) resemblesObject() bool {
	marks := 0
	for key := range m {
		switch strings.ToLower(key) {
		case "apiversion", "kind", "metadata", "spec", "items":
			marks++
		}
	}
	return marks >= 2
}
