package rules

import (
	"cmp"
	"slices"
	"strings"
)

// Description is what the manual says of a rule.
type Description struct {
	// ID is family.name. Users' exceptions and dashboards refer to it, so it never changes.
	ID string
	// Severity is the worst that the rule gives.
	Severity Severity
	// Doc says, in Markdown, what the rule catches and what would happen without it.
	Doc string
}

// Summary is the first sentence of Doc.
func (d Description) Summary() string {
	first, _, _ := strings.Cut(d.Doc, ". ")
	return strings.TrimSuffix(first, ".") + "."
}

// Rule checks one thing about an input of type T.
type Rule[T any] struct {
	ID       string
	Severity Severity
	Doc      string
	Check    func(in *T) []Finding
}

// Set is the rules for one type of input.
type Set[T any] []Rule[T]

// Check runs every rule. Findings come in a fixed order, denials first.
func (s Set[T]) Check(in *T) Result {
	var result Result
	for i := range s {
		rule := &s[i]
		found := rule.Check(in)
		for j, f := range found {
			f.Rule = rule.ID
			if f.notChecked {
				result.NotChecked = append(result.NotChecked, f)
				continue
			}
			f.Severity = cmp.Or(f.Severity, rule.Severity)
			result.Findings = append(slices.Grow(result.Findings, len(found)-j), f)
		}
	}
	return result.Sorted()
}

// Sorted puts the findings, in place, in a fixed order with denials first.
func (r Result) Sorted() Result {
	sortFindings(r.Findings)
	sortFindings(r.NotChecked)
	sortFindings(r.Audited)
	return r
}

// Describe lists the rules in the order they were registered.
func (s Set[T]) Describe() []Description {
	descriptions := make([]Description, len(s))
	for i, rule := range s {
		descriptions[i] = Description{ID: rule.ID, Severity: rule.Severity, Doc: rule.Doc}
	}
	return descriptions
}

func sortFindings(findings []Finding) {
	if len(findings) < 2 {
		return
	}
	// Rendering a path allocates, so do it once per finding, not per comparison.
	type keyed struct {
		Finding
		path string
	}
	sorted := make([]keyed, len(findings))
	for i, f := range findings {
		sorted[i] = keyed{f, f.Path.String()}
	}
	slices.SortFunc(sorted, func(a, b keyed) int {
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), cmp.Compare(a.path, b.path),
			cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Policy, b.Policy), cmp.Compare(a.Problem, b.Problem))
	})
	for i := range sorted {
		findings[i] = sorted[i].Finding
	}
}
