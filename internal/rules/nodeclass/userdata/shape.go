package userdata

import (
	"encoding/base64"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/nodegate/nodegate/internal/spelling"
)

// shape is the type that a decoder upstream wants. Decoding into structs instead
// would stop at the first fault, with an error that quotes the text.
type shape struct {
	noun string
	fits func(value any) bool
	// each is the shape of a list's items or a map's values.
	each *shape
	// fields are a record's. Where each is set too, it covers the other keys.
	fields fields
	names  []string
}

type fields map[string]*shape

var (
	anything = &shape{fits: func(any) bool { return true }}
	aString  = &shape{noun: "a string", fits: is[string]}
	aBool    = &shape{noun: "true or false", fits: is[bool]}
	anInt    = &shape{noun: "a whole number", fits: is[int64]}
	aUint32  = &shape{noun: "a whole number from 0", fits: func(value any) bool {
		number, ok := value.(int64)
		return ok && 0 <= number && number <= math.MaxUint32
	}}
	someBase64 = &shape{noun: "base64 text", fits: func(value any) bool {
		text, ok := value.(string)
		_, err := base64.StdEncoding.DecodeString(text)
		return ok && err == nil
	}}
)

func is[T any](value any) bool {
	_, ok := value.(T)
	return ok
}

func listOf(item *shape) *shape { return &shape{noun: "a list", fits: is[[]any], each: item} }

func mapOf(value *shape) *shape { return &shape{noun: "a map", fits: is[map[string]any], each: value} }

func record(known fields) *shape {
	s := mapOf(nil)
	s.fields, s.names = known, slices.Sorted(maps.Keys(known))
	return s
}

// openRecord is a record whose other keys are passed on unread.
func openRecord(known fields) *shape {
	s := record(known)
	s.each = anything
	return s
}

// walker compares a decoded document with a shape, so it goes no deeper than the shape does.
// In the paths that it reports, * stands for a key that the user chose.
type walker struct {
	// anyCase says that the decoder matches field names in any letter case.
	anyCase   bool
	wrongType func(path, want string)
	unknown   func(where, fix string)
}

// check removes the unknown fields, which leaves what would be passed on.
func (w *walker) check(value any, s *shape, path string) {
	if value == nil || s == anything {
		return
	}
	if !s.fits(value) {
		w.wrongType(path, s.noun)
		return
	}
	switch value := value.(type) {
	case []any:
		itemPath := path + "[*]"
		for _, item := range value {
			w.check(item, s.each, itemPath)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if !w.checkEntry(key, value[key], s, path) {
				delete(value, key)
			}
		}
	}
}

func (w *walker) checkEntry(key string, value any, s *shape, path string) (known bool) {
	name := key
	if w.anyCase {
		name = strings.ToLower(key)
	}
	child := s.fields[name]
	if child == nil {
		child, name = s.each, "*"
	}
	if child != nil {
		w.check(value, child, strings.TrimPrefix(path+"."+name, "."))
		return true
	}
	where, fix := "at the top level", "Check its spelling and where it stands"
	if path != "" {
		where = "under " + path
	}
	if nearest, misspelt := spelling.Nearest(key, s.names); misspelt {
		where, fix = where+" that resembles "+nearest, "Write "+nearest
	}
	w.unknown(where, fix)
	return false
}
