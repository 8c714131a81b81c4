package awssim

import (
	"strings"
	"unicode/utf8"
)

const (
	maxFilters      = 50
	maxFilterValues = 200
	maxFilterLength = 255
)

// attributes maps the name of each filter, other than those on tags, to the text that it tests.
type attributes[T any] map[string]func(*T) string

type predicate[T any] func(*row[T]) bool

// compile turns filters into predicates that must all hold.
func (a attributes[T]) compile(filters []Filter) ([]predicate[T], *apiError) {
	if err := checkFilterLimits(filters); err != nil {
		return nil, err
	}
	predicates := make([]predicate[T], len(filters))
	for i, f := range filters {
		if predicates[i] = a.predicate(f.Name, newValueSet(f.Values)); predicates[i] == nil {
			return nil, badRequest("InvalidParameterValue", "The filter '%s' is invalid", f.Name)
		}
	}
	return predicates, nil
}

// predicate returns nil for an unknown filter.
func (a attributes[T]) predicate(name string, values valueSet) predicate[T] {
	if attribute, ok := a[name]; ok {
		return func(r *row[T]) bool {
			text := attribute(&r.resource)
			return text != "" && values.matches(text)
		}
	}
	if key, ok := strings.CutPrefix(name, "tag:"); ok {
		return func(r *row[T]) bool {
			value, tagged := r.tags[key]
			return tagged && values.matches(value)
		}
	}
	if name != "tag-key" {
		return nil
	}
	return func(r *row[T]) bool {
		for key := range r.tags {
			if values.matches(key) {
				return true
			}
		}
		return false
	}
}

func checkFilterLimits(filters []Filter) *apiError {
	if len(filters) > maxFilters {
		return badRequest("FilterLimitExceeded", "The maximum number of filters specified on a single call is %d", maxFilters)
	}
	total := 0
	for _, f := range filters {
		if len(f.Values) == 0 {
			return badRequest("InvalidParameterValue", "The filter '%s' has no value", f.Name)
		}
		for _, text := range append([]string{f.Name}, f.Values...) {
			if utf8.RuneCountInString(text) > maxFilterLength {
				return badRequest("FilterLimitExceeded", "The maximum length for a filter value is %d characters", maxFilterLength)
			}
		}
		total += len(f.Values)
	}
	if total > maxFilterValues {
		return badRequest("FilterLimitExceeded", "The maximum number of filter values specified on a single call is %d", maxFilterValues)
	}
	return nil
}
