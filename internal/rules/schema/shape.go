package schema

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// fieldSet is a struct's fields by their names in JSON.
type fieldSet struct {
	types map[string]reflect.Type
	names []string
}

var fieldSets sync.Map

func fieldsOf(t reflect.Type) *fieldSet {
	if known, ok := fieldSets.Load(t); ok {
		return known.(*fieldSet)
	}
	types := map[string]reflect.Type{}
	for f := range t.Fields() {
		switch name, _, _ := strings.Cut(f.Tag.Get("json"), ","); {
		case name == "" && f.Anonymous:
			maps.Copy(types, fieldsOf(f.Type).types)
		case name != "" && name != "-":
			types[name] = deref(f.Type)
		}
	}
	set := &fieldSet{types: types, names: slices.Sorted(maps.Keys(types))}
	fieldSets.Store(t, set)
	return set
}

// holderOf names the field of the set that has a field of that name itself.
func (s *fieldSet) holderOf(name string) (string, bool) {
	for _, holder := range s.names {
		if t := s.types[holder]; t.Kind() == reflect.Struct && !decodesItself(t) && fieldsOf(t).types[name] != nil {
			return holder, true
		}
	}
	return "", false
}

func deref(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// decodesItself is true of times, quantities and free-form JSON.
func decodesItself(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]())
}

func describeType(t reflect.Type) string {
	if decodesItself(t) {
		return "a valid " + t.Name()
	}
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	case reflect.Struct, reflect.Map:
		return "a map"
	default:
		return "a whole number"
	}
}

func describeValue(raw jsontext.Value) string {
	switch raw.Kind() {
	case '"':
		return "a string"
	case 't', 'f':
		return "a boolean"
	case '[':
		return "a list"
	case '{':
		return "a map"
	case '0':
		return "a number"
	default:
		return "empty"
	}
}
