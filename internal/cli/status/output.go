package status

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/nodegate/nodegate/internal/cli/check"
	"github.com/nodegate/nodegate/internal/condition"
)

// What fits on one screen.
const (
	mostProblems     = 8
	mostOthers       = 6
	mostMessageBytes = 300
)

// WriteText writes what needs attention, with its cause, and then the rest by section. Unless all is set, it keeps to a screen.
func (r *Report) WriteText(w io.Writer, all bool) error {
	s := screen{tabwriter.NewWriter(w, 0, 0, 3, ' ', 0), all}
	// The fleet's rows lead, so that no number of others pushes them off the screen.
	var amiss []Row
	if r.Fleet == nil {
		fmt.Fprintln(s, "Fleet: there is no report. Is the manager running?")
	} else {
		fmt.Fprintln(s, "Fleet:", r.Fleet.Summary)
		if !r.fleetRepeatsGroups {
			amiss = append(amiss, *r.Fleet)
		}
	}
	if r.Discovery != nil {
		amiss = append(amiss, *r.Discovery)
	}
	if amiss = slices.DeleteFunc(append(amiss, sorted(r.Classes, r.Topologies, r.NodeGroups)...), Row.calm); len(amiss) == 0 {
		fmt.Fprintln(s, "\nNothing needs attention.")
	}
	s.section("Needs attention", amiss, mostProblems, s.problem)
	for _, section := range []struct {
		title string
		rows  []Row
	}{{"Node classes", r.Classes}, {"Topologies", r.Topologies}, {"Node groups", r.NodeGroups}} {
		s.section(section.title, slices.DeleteFunc(slices.Clone(section.rows), func(row Row) bool { return !row.calm() }), mostOthers, s.line)
	}
	return s.Flush()
}

func (r Row) calm() bool { return r.State == OK || r.State == Changing }

func (r Row) path() string { return check.Printable(strings.TrimPrefix(r.Namespace+"/"+r.Name, "/")) }

type screen struct {
	*tabwriter.Writer
	all bool
}

func (s screen) section(title string, rows []Row, most int, write func(Row)) {
	if len(rows) == 0 {
		return
	}
	if s.all {
		most = len(rows)
	}
	fmt.Fprintf(s, "\n%s:\n", title)
	for _, row := range rows[:min(len(rows), most)] {
		write(row)
	}
	if len(rows) > most {
		fmt.Fprintf(s, "  and %d more; --all shows them\n", len(rows)-most)
	}
}

func (s screen) problem(row Row) {
	if !s.all {
		row.Message = condition.Clip(row.Message, mostMessageBytes)
	}
	fmt.Fprintf(s, "  %-7s  %s %s: %s\n           %s\n", row.State, row.Kind, row.path(), check.Printable(row.Reason), check.Printable(row.Message))
}

func (s screen) line(row Row) {
	if row.Reason != "" {
		row.Summary += ", " + row.Reason
	}
	fmt.Fprintf(s, "  %s\t%s\t%s\t%s\n", row.State, row.Kind, row.path(), check.Printable(row.Summary))
}
