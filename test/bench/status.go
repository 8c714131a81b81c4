package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"
)

const awsLatency = 50 * time.Millisecond

// classes is the work of a status case.
type classes struct {
	count       int
	selectors   selectors
	launchCheck bool
}

func (w classes) String() string {
	return fmt.Sprintf("Classes: %d; %s selectors; launch check: %t; AWS %s away", w.count, w.selectors.name, w.launchCheck, awsLatency)
}

func byClasses(suite string, counts []int, launchCheck bool, run func(context.Context, *bench, classes) error) (cases []benchCase) {
	for _, count := range counts {
		for _, s := range []selectors{shared, distinct} {
			cases = append(cases, benchCase{fmt.Sprintf("%s/%d/%s", suite, count, s.name), func(ctx context.Context, b *bench) error {
				return run(ctx, b, classes{sized(b, count, min(count, 4)), s, launchCheck})
			}})
		}
	}
	return cases
}

// statusCases time node classes from the first create to the last Ready, on a new cluster each round.
// With the launch check they stay few: nodegate paces it, and Karpenter's memory grows with each set of AMIs.
func statusCases() []benchCase {
	run := func(ctx context.Context, b *bench, w classes) error {
		var contenders []contender
		for _, r := range b.resolvers(w.launchCheck) {
			contenders = append(contenders, contender{name: r.name, absent: r.absent, round: func(ctx context.Context) (sample, error) {
				return b.withReady(ctx, r, w, func(_ *cluster, _ int, ready sample) (sample, error) { return ready, nil })
			}})
		}
		return b.compare(ctx, w.String(), slowRounds, contenders...)
	}
	return append(byClasses("status", []int{1, 100, 500}, false, run), byClasses("launch-check", []int{20}, true, run)...)
}

// withReady brings the classes up on a new cluster, and hands on what that cost.
func (b *bench) withReady(ctx context.Context, r resolver, w classes, then func(c *cluster, pid int, ready sample) (sample, error)) (measured sample, err error) {
	err = withCluster(r.cluster, func(c *cluster) error {
		f, err := w.selectors.fleet(b.generator(), c, w.count)
		if err != nil {
			return err
		}
		c.seedInstanceTypes()
		c.aws.SetLatency(awsLatency)
		return r.run(ctx, c, func(pid int) error {
			// Karpenter passes its probe before it has loaded what it needs.
			time.Sleep(2 * time.Second)
			c.settle()
			var created, ready time.Duration
			cost, err := c.costOf(ctx, pid, func() (err error) {
				created, ready, err = f.bringUp(ctx, c, r.status)
				return err
			})
			if err != nil {
				return errors.Join(err, c.checkAnswered())
			}
			measured, err = then(c, pid, sample{
				{figureReady, ready.Seconds()}, {"s of creates", created.Seconds()},
				{figureCalls, cost.calls}, {"AWS calls at start", cost.earlierCalls}, {"API writes", cost.writes - float64(w.count)},
				{"CPU s", cost.cpuSeconds}, {figurePeak, cost.peakMiB},
			})
			return errors.Join(err, c.checkAnswered())
		})
	})
	return measured, err
}

type cost struct {
	usage
	earlierCalls, calls, writes float64
}

func (c *cluster) costOf(ctx context.Context, pid int, work func() error) (cost, error) {
	writesBefore, err := c.apiWrites(ctx)
	if err != nil {
		return cost{}, err
	}
	callsBefore := c.aws.TotalCalls()
	used, err := usageDuring(work, pid)
	if err != nil {
		return cost{}, err
	}
	calls := c.aws.TotalCalls() - callsBefore
	writes, err := c.apiWrites(ctx)
	return cost{used, float64(callsBefore), float64(calls), writes - writesBefore}, err
}

// idleCases count what Ready classes cost over two of the controllers' refreshes. Counts hardly vary,
// so there is one round, and the contenders wait it out together.
func idleCases() []benchCase {
	return byClasses("idle", []int{100, 500}, false, func(ctx context.Context, b *bench, w classes) error {
		grace, window := sized(b, 15*time.Second, time.Second), sized(b, 2*time.Minute, time.Second)
		resolvers := b.resolvers(w.launchCheck)
		results := make([]result, len(resolvers))
		group, ctx := errgroup.WithContext(ctx)
		for i, r := range resolvers {
			if results[i].name = r.name; r.absent {
				continue
			}
			group.Go(func() error {
				measured, err := b.withReady(ctx, r, w, func(c *cluster, pid int, _ sample) (sample, error) {
					errGrace := pause(ctx, grace)
					cost, err := c.costOf(ctx, pid, func() error { return pause(ctx, window) })
					return sample{
						{"AWS calls/min", cost.calls / window.Minutes()}, {"API writes", cost.writes},
						{"CPU s/min", cost.cpuSeconds / window.Minutes()}, {figurePeak, cost.peakMiB},
					}, errors.Join(errGrace, err)
				})
				results[i].rounds = []sample{measured}
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
		return b.print(fmt.Sprintf("%s; idle for %s", w, window), results)
	})
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
