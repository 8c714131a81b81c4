package nodeclass

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/cloud"
	"github.com/nodegate/nodegate/internal/rules"
)

const (
	// Karpenter takes 30 terms. The margin is for later versions; the limit keeps one class from flooding AWS.
	maxTerms = 100
	// maxListed bounds each list in a message.
	maxListed = 5
)

// selector is one of the spec's three lists of terms.
type selector struct {
	field          string
	notFoundReason string
	notFound       string
}

// search gathers what became of each term of a selector.
type search struct {
	selector
	question string
	expires  time.Time
	err      error
	// Terms that match nothing, that AWS will never accept, and that only Karpenter can follow.
	unmatched, invalid, beyondUs []string
}

// term says which term a query came from, and what it asks.
type term struct {
	index int
	asks  string
}

func (s *search) describe(t term, what string) string {
	return fmt.Sprintf("%s[%d] (%s) %s", s.field, t.index, t.asks, what)
}

// withinLimit returns the terms, or none if there are too many to look up.
func withinLimit[T any](s *search, terms []T) []T {
	if len(terms) > maxTerms {
		s.invalid = append(s.invalid, fmt.Sprintf("%s has %d terms, and the limit is %d", s.field, len(terms), maxTerms))
		return nil
	}
	return terms
}

// blank notes a term with no field that nodegate knows: a mistake, or the work of a newer Karpenter.
func (s *search) blank(index int) {
	s.beyondUs = append(s.beyondUs, s.describe(term{index, "no known field"}, "cannot be looked up"))
}

func (s *search) miss(t term, what string) {
	s.unmatched = append(s.unmatched, s.describe(t, what))
}

// answered files an answer's failure, if any, and reports whether its value can be used.
func answered[T any](s *search, t term, answer cloud.Answer[T]) bool {
	s.expires = earliest(s.expires, answer.Expires)
	if answer.Err == nil {
		return true
	}
	switch cloud.KindOf(answer.Err) {
	case cloud.InvalidRequest:
		s.invalid = append(s.invalid, s.describe(t, "cannot be looked up: "+answer.Err.Error()))
	case cloud.TooManyResults:
		s.beyondUs = append(s.beyondUs, s.describe(t, "is too broad: "+answer.Err.Error()))
	default:
		s.err = cmp.Or(s.err, answer.Err)
	}
	return false
}

// source says whose results a search ends with.
type source int

const (
	fromNowhere source = iota
	fromAWS
	fromKarpenter
)

// conclude judges the search. One failed term voids the rest: a short list would pass for a whole one.
func (s *search) conclude(found, karpenterFound bool) (Outcome, source) {
	outcome := Outcome{Question: s.question, Expires: s.expires}
	switch {
	case len(s.invalid) == 0 && len(s.beyondUs) > 0 && karpenterFound:
		outcome.Ready, outcome.Reason = true, v1alpha1.ReasonNotChecked
		outcome.Message = "Showing what Karpenter selected, as " + list(s.beyondUs, "; ")
		return outcome, fromKarpenter
	case len(s.invalid)+len(s.beyondUs) > 0:
		outcome.Reason, outcome.Message = v1alpha1.ReasonInvalidSelector, list(slices.Concat(s.invalid, s.beyondUs), "; ")
	case s.err != nil:
		outcome.Err = s.err
	case found:
		outcome.Ready, outcome.Message = true, list(s.unmatched, "; ")
		return outcome, fromAWS
	default:
		outcome.Reason = s.notFoundReason
		outcome.Message = s.notFound + ": " + cmp.Or(list(s.unmatched, "; "), s.field+" is empty")
	}
	return outcome, fromNowhere
}

// list joins the first few items. Repeats go, since an alias's parameters share one term.
func list(items []string, separator string) string {
	items = slices.Compact(slices.Clone(items))
	if len(items) <= maxListed {
		return strings.Join(items, separator)
	}
	return fmt.Sprintf("%s%sand %d more", strings.Join(items[:maxListed], separator), separator, len(items)-maxListed)
}

func describeTags(tags map[string]string) string {
	if len(tags) == 0 {
		return "no tags"
	}
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		pairs = append(pairs, rules.Quote(key)+"="+rules.Quote(tags[key]))
	}
	return "tags " + list(pairs, ", ")
}
