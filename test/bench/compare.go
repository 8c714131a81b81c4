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

// The figures that the chart draws, or that several cases share.
const (
	figureRate  = "requests/s"
	figureP50   = "p50 ms"
	figureP99   = "p99 ms"
	figureAdded = "added p50 ms"
	figureWall  = "ms"
	figureReady = "s to Ready"
	figureCalls = "AWS calls"
	figurePeak  = "peak MiB"
)

// A sample is what one round measured. Every contender in a case gives the same figures in the same order.
type sample []figure

// A contender does the work of one case.
type contender struct {
	name string
	// absent marks a peer that was not given. It keeps its row.
	absent bool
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

func (r result) absent() bool { return len(r.rounds) == 0 }

func (b *bench) compare(ctx context.Context, title string, rounds int, contenders ...contender) error {
	results, err := interleave(ctx, b.roundsOr(rounds), contenders)
	if err != nil {
		return fmt.Errorf("%s: %w", title, err)
	}
	return b.print(title, results)
}

// print shows each contender's figures, and the ratios of the first to each of the others.
func (b *bench) print(title string, results []result) error {
	b.tables[b.running] = append(b.tables[b.running], results)
	fmt.Printf("\n### %s; rounds: %d\n\n", title, len(results[0].rounds))
	return writeTable(os.Stdout, results)
}

// interleave rotates who goes first, so that a drift in the machine's load falls on all alike.
func interleave(ctx context.Context, rounds int, contenders []contender) ([]result, error) {
	results := make([]result, len(contenders))
	for i, c := range contenders {
		results[i].name = c.name
		if c.absent || c.verify == nil {
			continue
		}
		if err := c.verify(ctx); err != nil {
			return nil, fmt.Errorf("%s: %w", c.name, err)
		}
	}
	for round := range rounds {
		for turn := range contenders {
			i := (round + turn) % len(contenders)
			if contenders[i].absent {
				continue
			}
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
	row := func(name string, cell func(figure string) string) {
		text.WriteString("| " + name)
		for _, f := range first.rounds[0] {
			text.WriteString("\t| " + cell(f.name))
		}
		text.WriteString("\t|\n")
	}
	row("", func(figure string) string { return figure })
	row("---", func(string) string { return "---" })
	for _, r := range results {
		row(r.name, func(figure string) string {
			if r.absent() {
				return "absent"
			}
			return format(median(r.values(figure)))
		})
	}
	for _, other := range results[1:] {
		if !other.absent() {
			row(first.name+" / "+other.name, func(figure string) string { return ratio(first.values(figure), other.values(figure)) })
		}
	}
	table := tabwriter.NewWriter(out, 0, 0, 1, ' ', 0)
	if _, err := io.WriteString(table, text.String()); err != nil {
		return err
	}
	return table.Flush()
}

func (r result) values(name string) []float64 {
	values := make([]float64, len(r.rounds))
	for round, measured := range r.rounds {
		values[round] = measured[slices.IndexFunc(measured, func(f figure) bool { return f.name == name })].value
	}
	return values
}

func ratio(ours, theirs []float64) string {
	if slices.Min(theirs) <= 0 {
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
