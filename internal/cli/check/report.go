package check

import (
	"cmp"
	"slices"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/cli/manifest"
	"github.com/nodegate/nodegate/internal/rules"
)

// Report is the outcome of a run. Scripts depend on its JSON.
type Report struct {
	// Results are in the order of the input. A Source leaves them out.
	Results []*Result         `json:"results"`
	Errors  []*manifest.Error `json:"errors"`
	// IgnoredFiles were found in folders and hold no Kubernetes objects.
	IgnoredFiles []string `json:"ignoredFiles"`
	Summary      Summary  `json:"summary"`
}

// Summary counts the files, and the objects by verdict.
type Summary struct {
	Files int `json:"files"`
	Allow int `json:"allow"`
	Warn  int `json:"warn"`
	Deny  int `json:"deny"`
	// Skipped counts the objects of kinds that nodegate does not guard.
	Skipped int `json:"skipped"`
}

// Checked counts the objects that have a result.
func (s Summary) Checked() int { return s.Allow + s.Warn + s.Deny }

// Result is the verdict on one object.
type Result struct {
	File       string       `json:"file"`
	Line       int          `json:"line"`
	Kind       string       `json:"kind"`
	Namespace  string       `json:"namespace,omitempty"`
	Name       string       `json:"name"`
	Verdict    string       `json:"verdict"`
	Findings   []Finding    `json:"findings"`
	NotChecked []NotChecked `json:"notChecked,omitempty"`
	// Audited is what a policy only watches or has excepted. It has no part in the verdict.
	Audited []Finding `json:"audited,omitempty"`
	// Status is set for a node class that was resolved.
	Status *v1alpha1.NodeClassStatus `json:"status,omitempty"`
}

// Finding is a finding and the place where its field was written.
type Finding struct {
	v1alpha1.Finding
	manifest.Position
}

// NotChecked is a question that the input could not settle.
type NotChecked struct {
	Rule    string `json:"rule"`
	Field   string `json:"field"`
	Message string `json:"message"`
	manifest.Position
}

func (s subject) report(judged rules.Result) *Result {
	document := s.document
	result := &Result{
		File: document.File, Line: document.Line(),
		Kind: document.Kind, Namespace: document.Namespace, Name: document.Name,
		Verdict: judged.Verdict().String(), Findings: s.locate(judged.Findings), Audited: s.locate(judged.Audited),
	}
	for _, f := range s.locate(judged.NotChecked) {
		result.NotChecked = append(result.NotChecked, NotChecked{f.Rule, f.Field, f.Message, f.Position})
	}
	return result
}

// locate gives the findings in the order of the text.
func (s subject) locate(findings []rules.Finding) (located []Finding) {
	for _, f := range findings {
		shown := f.API()
		written := shown.Field
		if s.converted {
			written = olderPath(written)
		}
		located = append(located, Finding{shown, s.document.Locate(written)})
	}
	slices.SortStableFunc(located, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	return located
}

// Failed counts the objects whose verdict is at least that severe.
func (r *Report) Failed(failOn rules.Severity) int {
	if failOn == rules.Warn {
		return r.Summary.Deny + r.Summary.Warn
	}
	return r.Summary.Deny
}

// add takes nil for an object that was skipped.
func (r *Report) add(result *Result, emit func(*Result)) {
	if result == nil {
		r.Summary.Skipped++
		return
	}
	emit(result)
	switch result.Verdict {
	case rules.Deny.String():
		r.Summary.Deny++
	case rules.Warn.String():
		r.Summary.Warn++
	default:
		r.Summary.Allow++
	}
}
