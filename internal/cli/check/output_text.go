package check

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/cli/terminal"
	"github.com/nodegate/nodegate/internal/impact"
	"github.com/nodegate/nodegate/internal/rules"
)

var severityColours = map[string]terminal.Colour{rules.Deny.String(): terminal.Red, rules.Warn.String(): terminal.Yellow}

// writeText gives one line per finding, in the form that editors and CI logs link.
func writeText(w io.Writer, source Source, p Presentation) (err error) {
	out, painter := bufio.NewWriter(w), p.Painter // The writer keeps the first error for Flush.
	report := source(func(r *Result) {
		for _, f := range r.Findings {
			fmt.Fprintln(out, r.line(f, painter))
		}
		for _, f := range r.remarks() {
			fmt.Fprintln(out, painter.Paint(terminal.Faint, r.line(f, terminal.Painter{})))
		}
		if r.Status != nil {
			err = cmp.Or(err, r.writeStatus(out))
		}
	})
	colour := terminal.Green
	if report.Summary.Deny > 0 || len(report.Errors) > 0 {
		colour = terminal.Red
	} else if report.Summary.Warn > 0 {
		colour = terminal.Yellow
	}
	fmt.Fprintln(out, painter.Paint(colour, report.summaryLine()))
	return cmp.Or(err, out.Flush())
}

func (r *Result) line(f Finding, painter terminal.Painter) string {
	place := Printable(r.File)
	if f.Line > 0 {
		place += fmt.Sprintf(":%d:%d", f.Line, f.Column)
	}
	return fmt.Sprintf("%s: %s: %s: %s: %s (%s)",
		place, painter.Paint(severityColours[f.Severity], f.Severity), r.title(), Printable(f.Field), Printable(f.Message), Printable(f.Rule))
}

// remarks are what is said of an object beside its findings.
func (r *Result) remarks() []Finding {
	remarks := append([]Finding(nil), r.Audited...)
	for _, n := range r.NotChecked {
		remarks = append(remarks, Finding{v1alpha1.Finding{Rule: n.Rule, Severity: "not checked", Field: n.Field, Message: n.Message}, n.Position})
	}
	return remarks
}

// writeStatus leaves out the findings, which stand above it, and the manager's bookkeeping.
func (r *Result) writeStatus(out io.Writer) error {
	status := r.Status.DeepCopy()
	status.Audit, status.Lookups, status.RecheckDigest = v1alpha1.Audit{}, nil, ""
	for i := range status.Checks {
		status.Checks[i].Inputs = ""
	}
	text, err := yaml.Marshal(status)
	fmt.Fprintf(out, "Status of %s:\n", r.title())
	for line := range strings.Lines(string(text)) {
		fmt.Fprint(out, "  ", line)
	}
	return err
}

func (r *Report) summaryLine() string {
	s := r.Summary
	line := "Checked " + impact.Plural(s.Checked(), "object")
	if s.Files > 0 {
		line += " in " + impact.Plural(s.Files, "file")
	}
	line += fmt.Sprintf(": %d denied, %d with warnings, %d clean.", s.Deny, s.Warn, s.Allow)
	if s.Skipped > 0 {
		line += " Skipped " + impact.Plural(s.Skipped, "object") + " of other kinds."
	}
	if len(r.IgnoredFiles) > 0 {
		line += " Ignored " + impact.Plural(len(r.IgnoredFiles), "file") + " with no Kubernetes objects."
	}
	if len(r.Errors) > 0 {
		line += " " + impact.Plural(len(r.Errors), "part") + " of the input could not be checked."
	}
	return line
}
