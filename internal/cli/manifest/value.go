package manifest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

type kind uint8

const (
	nullKind kind = iota
	stringKind
	// literalKind is a number or a boolean, whose text is already JSON.
	literalKind
	listKind
	objectKind
)

// value is a JSON value that knows where it was written. Aliases share
// children, so a finished value is never changed.
type value struct {
	// key is set on a member of an object, whose position is then that of the key.
	key  string
	text string
	// children holds a list's items, or an object's members sorted by key.
	children     []value
	line, column int32
	// order ranks the members of an object as written.
	order int32
	kind  kind
	// merged marks a member that came through "<<", and so may be overridden freely.
	merged bool
	// repeated marks a member that replaced another, and holdsRepeat every value above it.
	repeated, holdsRepeat bool
}

func newList(items []value) value {
	return value{kind: listKind, children: items, holdsRepeat: anyRepeat(items)}
}

// newObject keeps the last of the members that share a key, as kubectl does.
func newObject(members []value) value {
	for i := range members {
		members[i].order = int32(i)
	}
	slices.SortFunc(members, func(a, b value) int {
		return cmp.Or(strings.Compare(a.key, b.key), cmp.Compare(a.order, b.order))
	})
	kept := members[:0]
	for _, member := range members {
		if len(kept) == 0 || kept[len(kept)-1].key != member.key {
			kept = append(kept, member)
			continue
		}
		replaced := &kept[len(kept)-1]
		member.repeated = replaced.repeated || (!replaced.merged && !member.merged)
		*replaced = member
	}
	return value{kind: objectKind, children: kept, holdsRepeat: anyRepeat(kept)}
}

func anyRepeat(children []value) bool {
	for i := range children {
		if children[i].repeated || children[i].holdsRepeat {
			return true
		}
	}
	return false
}

// member is nil unless v is an object with that key.
func (v *value) member(key string) *value {
	if v == nil || v.kind != objectKind {
		return nil
	}
	i, found := slices.BinarySearchFunc(v.children, key, func(member value, key string) int {
		return strings.Compare(member.key, key)
	})
	if !found {
		return nil
	}
	return &v.children[i]
}

// textOf is empty unless the member is a string, a number or a boolean.
func (v *value) textOf(key string) string {
	if member := v.member(key); member != nil {
		return member.text
	}
	return ""
}

func (v *value) appendJSON(out []byte) []byte {
	switch v.kind {
	case nullKind:
		return append(out, "null"...)
	case stringKind:
		return appendString(out, v.text)
	case literalKind:
		return append(out, v.text...)
	case listKind:
		return append(v.appendChildren(append(out, '[')), ']')
	default:
		return append(v.appendChildren(append(out, '{')), '}')
	}
}

func (v *value) appendChildren(out []byte) []byte {
	for i := range v.children {
		if i > 0 {
			out = append(out, ',')
		}
		if v.kind == objectKind {
			out = append(appendString(out, v.children[i].key), ':')
		}
		out = v.children[i].appendJSON(out)
	}
	return out
}

func appendString(out []byte, text string) []byte {
	// The only error is for bytes that are not UTF-8. They become U+FFFD, as in kubectl.
	out, _ = jsontext.AppendQuote(out, text)
	return out
}
