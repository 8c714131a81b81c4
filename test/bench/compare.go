package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"
)

// A figure is one measured quantity.
type figure struct {
	name  string
	value float64
}

// A sample is what one round measured. Every contender in a case gives the same figures in the same order.
type sample []figure

// A contender does the work of one case.
type contender struct {
	name string
	// verify, if set, checks verdicts and warms up before anything is timed.
	verify func(context.Context) error
	// round fails on a wrong result, so that no contender is fast by being wrong.
	round func(context.Context) (sample, error)
}

// result is a contender's samples, by round.
type result struct {
	name   string
	rounds []sample
}

// compare prints each contender's figures, and the ratios of the first to each of the others.
func (b *bench) compare(ctx context.Context, title string, contenders ...contender) error {
	results, err := interleave(ctx, b.rounds, contenders)
	if err != nil {
		return fmt.Errorf("%s: %w", title, err)
	}
	fmt.Printf("\n### %s\n\n", title)
	return writeTable(os.Stdout, results)
}

// interleave rotates who goes first, so that a drift in the machine's load falls on all alike.
func interleave(ctx context.Context, rounds int, contenders []contender) ([]result, error) {
	results := make([]result, len(contenders))
	for i, c := range contenders {
		results[i].name = c.name
		if c.verify == nil {
			continue
		}
		if err := c.verify(ctx); err != nil {
			return nil, fmt.Errorf("%s: %w", c.name, err)
		}
	}
	for round := range rounds {
		for turn := range contenders {
			i := (round + turn) % len(contenders)
			measured, err := contenders[i].round(ctx)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", contenders[i].name, err)
			}
			results[i].rounds = append(results[i].rounds, measured)
		}
	}
	return results, nil
}

// writeTable writes Markdown that also lines up in a terminal.
func writeTable(out io.Writer, results []result) error {
	var text strings.Builder
	first := results[0]
	row := func(name string, cell func(column int) string) {
		text.WriteString("| " + name)
		for column := range first.rounds[0] {
			text.WriteString("\t| " + cell(column))
		}
		text.WriteString("\t|\n")
	}
	row("", func(column int) string { return first.rounds[0][column].name })
	row("---", func(int) string { return "---" })
	for _, r := range results {
		row(r.name, func(column int) string { return format(median(r.column(column))) })
	}
	for _, other := range results[1:] {
		row(first.name+" / "+other.name, func(column int) string { return ratio(first.column(column), other.column(column)) })
	}
	table := tabwriter.NewWriter(out, 0, 0, 1, ' ', 0)
	if _, err := io.WriteString(table, text.String()); err != nil {
		return err
	}
	return table.Flush()
}

func (r result) column(i int) []float64 {
	values := make([]float64, len(r.rounds))
	for round, measured := range r.rounds {
		values[round] = measured[i].value
	}
	return values
}

func ratio(ours, theirs []float64) string {
	if slices.Contains(theirs, 0) {
		return "n/a"
	}
	ratios := make([]float64, len(ours))
	for i := range ours {
		ratios[i] = ours[i] / theirs[i]
	}
	return fmt.Sprintf("%s (%s-%s)", format(median(ratios)), format(slices.Min(ratios)), format(slices.Max(ratios)))
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// format keeps three significant digits, and never uses an exponent for a large value.
func format(value float64) string {
	if value >= 100 {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return strconv.FormatFloat(value, 'g', 3, 64)
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
