package check

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/nodegate/nodegate/internal/cli/manifest"
	"github.com/nodegate/nodegate/internal/impact"
)

// Formats are the ways to write a report, by the name that --output takes.
var Formats = map[string]func(io.Writer, *Report) error{"text": writeText, "json": writeJSON}

func writeJSON(w io.Writer, report *Report) error {
	// A file's name need not be UTF-8.
	return json.MarshalEncode(jsontext.NewEncoder(w, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true)), report)
}

// writeText gives one line per finding, in the form that editors and CI logs link.
func writeText(w io.Writer, report *Report) error {
	out := bufio.NewWriter(w) // It keeps the first error for Flush.
	for _, r := range report.Results {
		line := func(at manifest.Position, level, field, message, rule string) {
			_, _ = fmt.Fprintf(out, "%s:%d:%d: %s: %s %s: %s: %s (%s)\n", Printable(r.File), at.Line, at.Column,
				level, Printable(r.Kind), Printable(r.qualifiedName()), field, message, rule)
		}
		for _, f := range r.Findings {
			line(f.Position, f.Severity, f.Field, f.Message, f.Rule)
		}
		for _, n := range r.NotChecked {
			line(n.Position, "not checked", n.Field, n.Message, n.Rule)
		}
	}
	_, _ = fmt.Fprintln(out, report.summaryLine())
	return out.Flush()
}

func (r *Result) qualifiedName() string {
	if r.Name == "" {
		return "(no name)"
	}
	return strings.TrimPrefix(r.Namespace+"/"+r.Name, "/")
}

func (r *Report) summaryLine() string {
	s := r.Summary
	line := fmt.Sprintf("Checked %s in %s: %d denied, %d with warnings, %d clean.",
		impact.Plural(len(r.Results), "object"), impact.Plural(s.Files, "file"), s.Deny, s.Warn, s.Allow)
	if s.Skipped > 0 {
		line += " Skipped " + impact.Plural(s.Skipped, "object") + " of other kinds."
	}
	if len(r.IgnoredFiles) > 0 {
		line += " Ignored " + impact.Plural(len(r.IgnoredFiles), "file") + " with no Kubernetes objects."
	}
	if len(r.Errors) > 0 {
		line += " " + impact.Plural(len(r.Errors), "part") + " of the input could not be read."
	}
	return line
}

// Printable quotes text that could break a line or steer a terminal, and leaves other text as it is.
func Printable(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(text)
	}
	return text
}
