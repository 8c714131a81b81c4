package schema

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/spelling"
)

var null = jsontext.Value("null")

// walker compares JSON with a Go type. A decoder stops at the first fault; this finds them all.
type walker struct {
	Faults
	foreign bool
}

// mend returns a value that fits the type. outer is the fields of the enclosing struct.
func (w *walker) mend(raw jsontext.Value, t reflect.Type, path *field.Path, outer *fieldSet) jsontext.Value {
	t = deref(t)
	var (
		members map[string]jsontext.Value
		items   []jsontext.Value
	)
	switch plain := !decodesItself(t); {
	case plain && raw.Kind() == '{' && t.Kind() == reflect.Struct && json.Unmarshal(raw, &members) == nil:
		return encode(w.mendStruct(members, fieldsOf(t), path, outer))
	case plain && raw.Kind() == '{' && t.Kind() == reflect.Map && json.Unmarshal(raw, &members) == nil:
		for _, key := range presentKeys(members) {
			members[key] = w.mend(members[key], t.Elem(), rules.Key(path, key), nil)
		}
		return encode(members)
	case plain && raw.Kind() == '[' && t.Kind() == reflect.Slice && json.Unmarshal(raw, &items) == nil:
		for i := range items {
			items[i] = w.mend(items[i], t.Elem(), path.Index(i), outer)
		}
		return encode(items)
	case raw.Kind() != 'n' && json.Unmarshal(raw, reflect.New(t).Interface()) == nil:
		return raw
	default:
		return w.mendType(raw, t, path)
	}
}

// presentKeys drops the members that are null, as the API server does, and sorts the rest.
func presentKeys(members map[string]jsontext.Value) []string {
	maps.DeleteFunc(members, func(_ string, raw jsontext.Value) bool { return raw.Kind() == 'n' })
	return slices.Sorted(maps.Keys(members))
}

func (w *walker) mendStruct(members map[string]jsontext.Value, fields *fieldSet, path *field.Path, outer *fieldSet) map[string]jsontext.Value {
	mended := make(map[string]jsontext.Value, len(members))
	for _, name := range slices.Sorted(maps.Keys(members)) {
		raw, meant := members[name], name
		if fields.types[name] == nil {
			// A misspelt field is judged as the one that was meant.
			if meant = w.reportUnknown(name, fields, path, outer); meant == "" || members[meant] != nil {
				continue
			}
		}
		if raw.Kind() != 'n' {
			mended[meant] = w.mend(raw, fields.types[meant], Child(path, name), fields)
		}
	}
	return mended
}

// reportUnknown returns the field that was meant, if the name is a misspelling.
func (w *walker) reportUnknown(name string, fields *fieldSet, parent *field.Path, outer *fieldSet) string {
	path := Child(parent, name)
	f := finding(unknownField, path, "There is no field "+rules.Quote(name)+" here", "Remove it")
	if nearest, misspelt := spelling.Nearest(name, fields.names); misspelt {
		f.Fix = fmt.Sprintf("Write %q", nearest)
		w.findings = append(w.findings, f)
		return nearest
	}
	// No CRD has such a name, and the text may be a secret.
	if parent != nil && strings.ContainsAny(name, " =") {
		w.findings = append(w.findings, finding(unknownField, parent, "A key here holds a space or an equals sign, so it is no field",
			"Look for a line of a text block, such as userData, that is not indented enough"))
		return ""
	}
	move := whereItBelongs(name, fields, outer)
	// A newer CRD may well add "tags" or "name" at another level, but hardly "volumeSize".
	misplaced := move != "" && name != strings.ToLower(name)
	if w.foreign && !misplaced && strings.HasPrefix(path.String(), "spec.") {
		f.Severity = rules.Warn
		f.Problem = "nodegate knows no field " + rules.Quote(name) + " here, and the cluster refuses it unless its CRD is newer"
		f.Fix = "Check that your version has it"
	}
	f.Fix = cmp.Or(move, f.Fix)
	w.findings = append(w.findings, f)
	w.unread = append(w.unread, path.String())
	// A term that holds only a newer field is not an empty term.
	if strings.HasSuffix(parent.String(), "]") {
		w.gapped = append(w.gapped, parent.String())
	}
	return ""
}

// whereItBelongs is the fix for a field that stands one level too deep or too high, or empty.
func whereItBelongs(name string, fields, outer *fieldSet) string {
	if outer != nil && outer.types[name] != nil {
		return "Move it one level out, where there is such a field"
	}
	if holder, ok := fields.holderOf(name); ok {
		return fmt.Sprintf("Move it under %q, which has such a field", holder)
	}
	return ""
}

func (w *walker) mendType(raw jsontext.Value, t reflect.Type, path *field.Path) jsontext.Value {
	f := finding(wrongType, path, "This is "+describeValue(raw)+", but must be "+describeType(t), "")
	mended := null
	switch kind := raw.Kind(); {
	case kind == 'n':
		f.Fix = "Fill it in, or remove the item"
	case t.Kind() == reflect.String && kind != '{' && kind != '[':
		f.Fix = "Put it in quotes"
		w.findings = append(w.findings, f)
		return encode(string(raw))
	case t.Kind() == reflect.Slice:
		f.Fix = `Start each item with "- "`
		// Only the shape is reported, since paths inside it have no index yet.
		mended = encode([]jsontext.Value{new(walker).mend(raw, t.Elem(), path, nil)})
	case kind == '[' && (t.Kind() == reflect.Map || t.Kind() == reflect.Struct):
		f.Fix = `Write "key: value" lines, with no "- " before them`
	case kind == '"' && (t.Kind() == reflect.Bool || reflect.Zero(t).CanInt()):
		f.Fix = "Write it without quotes or a unit"
	case kind == '0' && reflect.Zero(t).CanInt():
		f.Problem = fmt.Sprintf("This must be a whole number that fits in %d bits", t.Bits())
	}
	w.findings = append(w.findings, f)
	w.unread = append(w.unread, path.String())
	return mended
}

// Child is path.Child for a name that a user typed. The path is nil at the root.
func Child(path *field.Path, name string) *field.Path {
	quoted := rules.Quote(name)
	if name == "" {
		return path.Child(quoted)
	}
	return path.Child(quoted[1 : len(quoted)-1])
}

func encode[T any](value T) jsontext.Value {
	encoded, _ := json.Marshal(value) // It is made of JSON that was just decoded.
	return encoded
}
