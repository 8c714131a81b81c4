// Command bench times the built nodegate binary beside other contenders. Run `make bench`.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/nodegate/nodegate/test/controlplane"
)

type suite struct {
	name string
	run  func(context.Context, *bench) error
}

var suites = []suite{
	{"admission", admissionSuite},
	{"blast-radius", blastRadiusSuite},
	{"check", checkSuite},
	{"node-groups", nodeGroupsSuite},
	{"plan", planSuite},
	{"policies", policiesSuite},
	{"reports", reportsSuite},
	{"status", statusSuite},
}

// bench is the settings of one run.
type bench struct {
	nodegate string
	seed     uint64
	rounds   int
	quick    bool
}

// sized picks an amount of work.
func sized[T any](b *bench, full, quick T) T {
	if b.quick {
		return quick
	}
	return full
}

func main() {
	b := &bench{}
	flag.StringVar(&b.nodegate, "nodegate", controlplane.Path("bin", "nodegate"), "the binary to time")
	flag.Uint64Var(&b.seed, "seed", 1, "seed of the generated inputs")
	flag.IntVar(&b.rounds, "rounds", 0, "rounds of each case (default 5, or 1 with -quick)")
	flag.BoolVar(&b.quick, "quick", false, "small inputs and short rounds: proves that the suites run, and measures nothing")
	flag.Parse()
	if b.rounds <= 0 {
		b.rounds = sized(b, 5, 1)
	}

	ctx, stop := controlplane.Interruptible()
	err := b.run(ctx, flag.Args())
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run(ctx context.Context, names []string) error {
	chosen, err := choose(names)
	if err != nil {
		return err
	}
	fmt.Printf("%s/%s, CPUs: %d, %s, seed: %d, rounds: %d\n",
		runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), b.seed, b.rounds)
	fmt.Println("Figures are medians. Ratios are taken round by round: median (lowest-highest).")
	for _, s := range chosen {
		fmt.Printf("\n## %s\n", s.name)
		if err := s.run(ctx, b); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	return nil
}

func choose(names []string) ([]suite, error) {
	if len(names) == 0 {
		return suites, nil
	}
	var known []string
	for _, s := range suites {
		known = append(known, s.name)
	}
	var chosen []suite
	for _, name := range names {
		i := slices.Index(known, name)
		if i < 0 {
			return nil, fmt.Errorf("there is no suite %q; give flags first, then any of: %s", name, strings.Join(known, ", "))
		}
		chosen = append(chosen, suites[i])
	}
	return chosen, nil
}
