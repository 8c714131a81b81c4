// Command bench times the built nodegate binary beside other contenders. Run `make bench`.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/nodegate/nodegate/test/controlplane"
)

// A benchCase sets up all that it needs, so that it can run alone. Its name is a path that starts with its suite.
type benchCase struct {
	name string
	run  func(context.Context, *bench) error
}

func allCases() []benchCase {
	return slices.Concat(admissionCases(), apiServerCases(), checkCases(), statusCases(), idleCases(),
		[]benchCase{{"blast-radius", blastRadius}}, policiesCases(),
		nodeGroupsCases(), planCases(), reportsCases(), statusCommandCases())
}

// headline names the cases that the chart draws.
var headline = []string{headlineAdmission, headlineAPIServer, headlineCheck, headlineShared, headlineDistinct}

const (
	headlineAdmission = "admission/ec2nodeclass/typical/create"
	headlineAPIServer = "api-server/ec2nodeclass/typical/create"
	headlineCheck     = "check/5000"
	headlineShared    = "status/500/shared"
	headlineDistinct  = "status/500/distinct"
)

// bench is the settings of one run, and what it has measured.
type bench struct {
	nodegate string
	peers    peers
	seed     uint64
	rounds   int
	quick    bool

	running string
	// tables holds the results of each case, in the order printed.
	tables map[string][][]result
}

// sized picks an amount of work.
func sized[T any](b *bench, full, quick T) T {
	if b.quick {
		return quick
	}
	return full
}

// A case with slow rounds has fewer of them.
const (
	usualRounds = 5
	slowRounds  = 3
)

func (b *bench) roundsOr(usual int) int { return cmp.Or(max(b.rounds, 0), sized(b, usual, 1)) }

func main() {
	b := &bench{tables: map[string][][]result{}}
	flag.StringVar(&b.nodegate, "nodegate", controlplane.Path("bin", "nodegate"), "the binary to time")
	flag.Uint64Var(&b.seed, "seed", 1, "seed of the generated inputs")
	flag.IntVar(&b.rounds, "rounds", 0, "rounds of each case (default 5, or 3 where each starts a manager, or 1 with -quick)")
	flag.BoolVar(&b.quick, "quick", false, "small inputs and short rounds: proves that the cases run, and measures nothing")
	list := flag.Bool("list", false, "print the names of the cases, and run none")
	chart := flag.String("chart", "", "write an SVG chart of the headline cases to this file")
	flag.Parse()

	ctx, stop := controlplane.Interruptible()
	chosen, err := choose(allCases(), flag.Args())
	switch {
	case err != nil:
	case *list:
		for _, c := range chosen {
			fmt.Println(c.name)
		}
	default:
		err = b.run(ctx, chosen, *chart)
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run(ctx context.Context, chosen []benchCase, chart string) (err error) {
	if _, err := choose(chosen, headline); chart != "" && err != nil {
		return fmt.Errorf("-chart needs the headline cases: %w", err)
	}
	fmt.Printf("%s/%s, CPUs: %d, %s, seed: %d\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), b.seed)
	if b.peers, err = findPeers(os.Stdout, os.Getenv); err != nil {
		return err
	}
	fmt.Println("Figures are medians. Ratios are taken round by round: median (lowest-highest).")
	for _, c := range chosen {
		fmt.Printf("\n## %s\n", c.name)
		b.running = c.name
		start := time.Now()
		if err := c.run(ctx, b); err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		fmt.Printf("\nThe case took %s.\n", time.Since(start).Round(time.Second))
	}
	if chart == "" {
		return nil
	}
	return b.writeChart(chart)
}

// choose takes names of cases, or their leading parts, such as "status" or "status/500".
func choose(all []benchCase, names []string) ([]benchCase, error) {
	if len(names) == 0 {
		return all, nil
	}
	if i := slices.Index(names, "headline"); i >= 0 {
		names = slices.Concat(names[:i], headline, names[i+1:])
	}
	var chosen []benchCase
	for _, name := range names {
		before := len(chosen)
		for _, c := range all {
			if strings.HasPrefix(c.name+"/", name+"/") {
				chosen = append(chosen, c)
			}
		}
		if len(chosen) == before {
			return nil, fmt.Errorf("there is no case %q; flags come first, and -list names the cases", name)
		}
	}
	return chosen, nil
}

// bySize makes a case of each size. With -quick, they all have the size quick, or less.
func bySize(suite string, sizes []int, quick int, run func(ctx context.Context, b *bench, size int) error) (cases []benchCase) {
	for _, size := range sizes {
		cases = append(cases, benchCase{fmt.Sprintf("%s/%d", suite, size), func(ctx context.Context, b *bench) error {
			return run(ctx, b, sized(b, size, min(size, quick)))
		}})
	}
	return cases
}
