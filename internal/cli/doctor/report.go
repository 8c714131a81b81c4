package doctor

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/nodegate/nodegate/internal/cli/check"
	"github.com/nodegate/nodegate/internal/impact"
)

// State is how a check ended.
type State string

// Only a Problem fails the command.
const (
	OK         State = "ok"
	Warning    State = "warning"
	Problem    State = "problem"
	NotChecked State = "not checked"
)

// Finding is one line of a report. A check can give several.
type Finding struct {
	Check   string `json:"check"`
	State   State  `json:"state"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
}

// Report holds the findings in the order that they should be mended.
type Report struct {
	Findings []Finding `json:"findings"`
}

func ok(message string) Finding           { return Finding{State: OK, Message: message} }
func notChecked(message string) Finding   { return Finding{State: NotChecked, Message: message} }
func warning(message, fix string) Finding { return Finding{State: Warning, Message: message, Fix: fix} }
func problem(message, fix string) Finding { return Finding{State: Problem, Message: message, Fix: fix} }

// orElse gives a check that found nothing its one line.
func orElse(findings []Finding, otherwise Finding) []Finding {
	if len(findings) == 0 {
		return []Finding{otherwise}
	}
	return findings
}

func under(check string, findings []Finding) []Finding {
	for i := range findings {
		findings[i].Check = check
	}
	return slices.Compact(findings)
}

// some names the first few of a list.
func some(names []string) string {
	const most = 3
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

// Count is the number of findings in a state.
func (r Report) Count(state State) int {
	return len(slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.State != state }))
}

// Formats are the ways to write a report, by the name that --output takes.
var Formats = map[string]func(io.Writer, Report) error{"text": writeText, "json": writeJSON}

func writeJSON(w io.Writer, r Report) error {
	return json.MarshalEncode(jsontext.NewEncoder(w, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true)), r)
}

func writeText(w io.Writer, r Report) error {
	const line = "%-11s  %-12s  %s\n"
	for _, f := range r.Findings {
		fmt.Fprintf(w, line, f.State, f.Check, check.Printable(f.Message))
		if f.Fix != "" {
			fmt.Fprintf(w, line, "", "", "Fix: "+check.Printable(f.Fix))
		}
	}
	_, err := fmt.Fprintf(w, "\n%s, %s, %d not checked.\n",
		impact.Plural(r.Count(Problem), "problem"), impact.Plural(r.Count(Warning), "warning"), r.Count(NotChecked))
	return err
}
