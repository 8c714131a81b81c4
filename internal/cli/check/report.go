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
	// Results are in the order of the input.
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

func newResult(document *manifest.Document, judged rules.Result) *Result {
	result := &Result{
		File: document.File, Line: document.Line,
		Kind: document.Kind, Namespace: document.Namespace, Name: document.Name,
		Verdict: judged.Verdict().String(),
	}
	for _, f := range judged.Findings {
		result.Findings = append(result.Findings, Finding{f.API(), document.Locate(f.Path)})
	}
	slices.SortStableFunc(result.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	for _, f := range judged.NotChecked {
		result.NotChecked = append(result.NotChecked, NotChecked{f.Rule, f.Path.String(), f.Message(), document.Locate(f.Path)})
	}
	return result
}

// add takes nil for an object that was skipped.
func (r *Report) add(result *Result) {
	if result == nil {
		r.Summary.Skipped++
		return
	}
	r.Results = append(r.Results, result)
	switch result.Verdict {
	case rules.Deny.String():
		r.Summary.Deny++
	case rules.Warn.String():
		r.Summary.Warn++
	default:
		r.Summary.Allow++
	}
}
