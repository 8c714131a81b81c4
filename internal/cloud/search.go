package cloud

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// EC2's limits on the filters of one request, less one filter and value for an image's state.
const (
	maxFilters      = 49
	maxFilterValues = 199
	maxFilterLength = 255
)

// field is the part of a resource that a filter tests.
type field int

const (
	byID field = iota
	byName
	byTagValue
	byTagKey
)

// criterion is one condition of a search. Its tag is set for byTagValue only.
type criterion struct {
	field        field
	tag, pattern string
}

// onlyEC2CanTell holds for a tag's value under a key with wildcards, whose meaning AWS does not document.
func (c criterion) onlyEC2CanTell() bool {
	return c.field == byTagValue && strings.ContainsAny(c.tag, wildcardSyntax)
}

// search is a selector of any EC2 resource, in a canonical form.
type search struct {
	owners []string
	// criteria must all hold.
	criteria []criterion
	identity string
}

func newSearch(id, name string, owners []string, tags map[string]string) search {
	s := search{owners: slices.Compact(slices.Sorted(slices.Values(owners)))}
	if id != "" {
		s.criteria = append(s.criteria, criterion{field: byID, pattern: id})
	}
	if name != "" {
		s.criteria = append(s.criteria, criterion{field: byName, pattern: name})
	}
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		if tags[key] == "*" {
			s.criteria = append(s.criteria, criterion{field: byTagKey, pattern: key})
		} else {
			s.criteria = append(s.criteria, criterion{field: byTagValue, tag: key, pattern: tags[key]})
		}
	}
	s.identity = s.encode(func(criterion) bool { return true })
	return s
}

func (s search) key() string { return s.identity }

// shape is the same for searches that differ only in values, and so can share their filters.
func (s search) shape() string { return s.encode(criterion.onlyEC2CanTell) }

func (s search) encode(withPattern func(criterion) bool) string {
	var text []byte
	for _, owner := range s.owners {
		text = strconv.AppendQuote(text, owner)
	}
	for _, c := range s.criteria {
		text = strconv.AppendQuote(strconv.AppendInt(text, int64(c.field), 10), c.tag)
		if withPattern(c) {
			text = strconv.AppendQuote(text, c.pattern)
		}
	}
	return string(text)
}

func (s search) flaw() string {
	if len(s.criteria) == 0 {
		return "the selector has no id, name or tags"
	}
	if len(s.criteria) > maxFilters {
		return fmt.Sprintf("the selector has more than %d conditions", maxFilters)
	}
	for _, c := range s.criteria {
		if c.field == byTagValue && c.tag == "" || c.field == byTagKey && c.pattern == "" {
			return "the selector has an empty tag key"
		}
		if utf8.RuneCountInString(c.pattern) > maxFilterLength || utf8.RuneCountInString("tag:"+c.tag) > maxFilterLength {
			return fmt.Sprintf("EC2 cannot search for text longer than %d characters", maxFilterLength)
		}
	}
	return ""
}

// labels is what filters can see of a resource.
type labels struct {
	id, name string
	tags     map[string]string
}

// matcher picks the search's own results out of those of a merged call.
func (s search) matcher() func(labels) bool {
	tests := make([]func(labels) bool, len(s.criteria))
	for i, c := range s.criteria {
		tests[i] = c.matcher()
	}
	return func(l labels) bool {
		return !slices.ContainsFunc(tests, func(holds func(labels) bool) bool { return !holds(l) })
	}
}

func (c criterion) matcher() func(labels) bool {
	accepts := wildcard(c.pattern)
	switch {
	case c.field == byID:
		return func(l labels) bool { return accepts(l.id) }
	case c.field == byName:
		return func(l labels) bool { return accepts(l.name) }
	case c.onlyEC2CanTell(): // Its batch-mates all have the same criterion, so EC2 has applied it.
		return func(labels) bool { return true }
	case c.field == byTagValue:
		return func(l labels) bool {
			value, tagged := l.tags[c.tag]
			return tagged && accepts(value)
		}
	default:
		return func(l labels) bool {
			for key := range l.tags {
				if accepts(key) {
					return true
				}
			}
			return false
		}
	}
}
