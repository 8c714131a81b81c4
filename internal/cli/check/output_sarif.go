package check

import (
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"github.com/nodegate/nodegate/internal/cli/manifest"
	"github.com/nodegate/nodegate/internal/rules"
)

// The part of SARIF 2.1.0 that a report needs.
type (
	sarifLog struct {
		Schema  string      `json:"$schema"`
		Version string      `json:"version"`
		Runs    []*sarifRun `json:"runs"`
	}
	sarifRun struct {
		Results streamed[sarifResult] `json:"results"`
		Tool    struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		ColumnKind  string            `json:"columnKind"`
		Invocations []sarifInvocation `json:"invocations"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifInvocation struct {
		ExecutionSuccessful bool `json:"executionSuccessful"`
	}
	sarifRule struct {
		ID               string    `json:"id"`
		ShortDescription sarifText `json:"shortDescription"`
		FullDescription  sarifText `json:"fullDescription"`
		Help             sarifText `json:"help"`
	}
	sarifText struct {
		Text     string `json:"text"`
		Markdown string `json:"markdown,omitempty"`
	}
	sarifResult struct {
		RuleID    string          `json:"ruleId"`
		RuleIndex int             `json:"ruleIndex"`
		Level     string          `json:"level"`
		Message   sarifText       `json:"message"`
		Locations []sarifLocation `json:"locations"`
	}
	sarifLocation struct {
		PhysicalLocation struct {
			ArtifactLocation struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine   int `json:"startLine"`
				StartColumn int `json:"startColumn,omitzero"`
			} `json:"region,omitzero"`
		} `json:"physicalLocation"`
	}
)

// unreadable stands for Report.Errors where a format wants a rule. Code scanning would hide a notification.
var unreadable = rules.Description{ID: "input.unreadable", Doc: "Part of the input could not be read or resolved, so it was not checked."}

var sarifLevels = map[string]string{rules.Deny.String(): "error", rules.Warn.String(): "warning", "audit": "note"}

func writeSARIF(w io.Writer, source Source, p Presentation) error {
	run := &sarifRun{ColumnKind: "unicodeCodePoints"}
	run.Tool.Driver = sarifDriver{Name: "nodegate", Version: p.Version}
	known := append(slices.Clip(p.Rules), unreadable)
	folder, _ := os.Getwd() // Without it, an absolute path stays absolute.
	result := func(rule, level, message, file string, at manifest.Position) sarifResult {
		var location sarifLocation
		physical := &location.PhysicalLocation
		physical.ArtifactLocation.URI, physical.Region.StartLine, physical.Region.StartColumn = fileURI(folder, file), at.Line, at.Column
		return sarifResult{
			RuleID: rule, RuleIndex: run.Tool.Driver.index(rule, known), Level: level,
			Message: sarifText{Text: message}, Locations: []sarifLocation{location},
		}
	}
	run.Results = func(emit func(sarifResult)) {
		report := source(func(r *Result) {
			for _, f := range slices.Concat(r.Findings, r.Audited) {
				if level, shown := sarifLevels[f.Severity]; shown {
					emit(result(f.Rule, level, r.title()+": "+f.Field+": "+f.Message, r.File, f.Position))
				}
			}
		})
		for _, err := range report.Errors {
			emit(result(unreadable.ID, "error", err.Message, err.File, manifest.Position{Line: err.Line}))
		}
		run.Invocations = []sarifInvocation{{ExecutionSuccessful: len(report.Errors) == 0}}
	}
	return WriteJSON(w, sarifLog{
		Schema:  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		Version: "2.1.0", Runs: []*sarifRun{run},
	})
}

// index lists a rule on its first use.
func (d *sarifDriver) index(id string, known []rules.Description) int {
	if i := slices.IndexFunc(d.Rules, func(r sarifRule) bool { return r.ID == id }); i >= 0 {
		return i
	}
	rule := rules.Description{ID: id, Doc: "A custom rule of a NodePolicy."}
	if i := slices.IndexFunc(known, func(r rules.Description) bool { return r.ID == id }); i >= 0 {
		rule = known[i]
	}
	full := sarifText{Text: rule.Doc, Markdown: rule.Doc}
	d.Rules = append(d.Rules, sarifRule{ID: id, ShortDescription: sarifText{Text: rule.Summary()}, FullDescription: full, Help: full})
	return len(d.Rules) - 1
}

// fileURI is relative to the folder where it can be, which is how code scanning finds a file of the repository.
func fileURI(folder, file string) string {
	if file == manifest.StdinName || file == ClusterSource {
		return file[1 : len(file)-1]
	}
	if relative, err := filepath.Rel(folder, file); err == nil && filepath.IsLocal(relative) {
		file = relative
	}
	uri := url.URL{Path: filepath.ToSlash(filepath.Clean(file))}
	if filepath.IsAbs(file) {
		uri.Scheme = "file"
	}
	return uri.String()
}
