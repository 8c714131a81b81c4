package plan

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/nodegate/nodegate/internal/cli/check"
	"github.com/nodegate/nodegate/internal/impact"
)

// Formats are the ways to write a plan, by the name that --output takes.
var Formats = map[string]func(io.Writer, *Report) error{"text": writeText, "json": check.WriteJSON[*Report]}

func writeText(w io.Writer, report *Report) error {
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	if len(report.Changes) > 0 {
		fmt.Fprintln(table, "KIND\tNAME\tEFFECT\tREPLACED\tBECAUSE")
	}
	var notes []string
	for _, note := range report.Notes {
		notes = append(notes, check.Printable(note))
	}
	for _, change := range report.Changes {
		name := check.Printable(strings.TrimPrefix(change.Namespace+"/"+change.Name, "/"))
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n",
			check.Printable(change.Kind), name, change.Effect, replaced(change), check.Printable(strings.Join(change.Because, ", ")))
		for _, note := range change.Notes {
			notes = append(notes, name+": "+check.Printable(note))
		}
	}
	for _, f := range report.Findings {
		notes = append(notes, fmt.Sprintf("%s: %s %s: %s (%s)",
			f.Severity, f.Kind, check.Printable(strings.TrimPrefix(f.Namespace+"/"+f.Name, "/")), check.Printable(f.Message), f.Rule))
	}
	if len(notes) > 0 {
		fmt.Fprintf(table, "\n%s\n", strings.Join(notes, "\n"))
	}
	return table.Flush()
}

func replaced(change impact.Change) string {
	text := strconv.Itoa(change.Replaced)
	if change.AtMost > change.Replaced {
		text += " to " + strconv.Itoa(change.AtMost)
	}
	if change.NodePools > 0 {
		text += " in " + impact.Plural(change.NodePools, "NodePool")
	}
	return text
}
