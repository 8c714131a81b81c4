// Command soak runs the built manager under steady churn, and fails unless its memory
// and goroutines stay flat. Run `make soak`.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"time"

	"github.com/nodegate/nodegate/test/awssim"
	"github.com/nodegate/nodegate/test/controlplane"
)

const (
	clusterName = "soak"
	samples     = 40
)

func main() {
	binary := flag.String("nodegate", controlplane.Path("bin", "nodegate"), "the binary to run")
	duration := flag.Duration("duration", 10*time.Minute, "how long to churn")
	pace := flag.Duration("pace", time.Second, "the least time between rounds of churn")
	flag.Parse()

	ctx, stop := controlplane.Interruptible()
	err := run(ctx, *binary, *duration, *pace)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "soak:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, binary string, duration, pace time.Duration) (err error) {
	cp, err := controlplane.Start(controlplane.Options{
		CRDs: []controlplane.CRDSource{controlplane.Karpenter, controlplane.ClusterAPI, controlplane.Providers}, Webhooks: true,
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, cp.Stop()) }()
	aws, err := awssim.Start(awssim.Options{})
	if err != nil {
		return err
	}
	defer aws.Close()

	metrics, errMetrics := controlplane.FreeAddress()
	pprof, errPprof := controlplane.FreeAddress()
	if err := errors.Join(errMetrics, errPprof); err != nil {
		return err
	}
	log, err := os.CreateTemp("", "nodegate-soak-*.log")
	if err != nil {
		return err
	}
	fmt.Println("The manager logs to", log.Name())
	// The heap profile's default rate is too coarse for a heap this small.
	env := append(aws.Env(), "GODEBUG=memprofilerate=32768")
	manager, err := cp.StartManager(ctx, controlplane.ManagerOptions{Binary: binary, AWSEnv: env, Log: log, Args: []string{
		"--cluster-name=" + clusterName, "--auto-scaling-interval=5s", "--leader-elect", "--leader-election-namespace=" + controlplane.Namespace,
		"--metrics-bind-address=" + metrics, "--metrics-secure=false", "--pprof-bind-address=" + pprof,
	}})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, manager.Stop(), log.Close()) }()

	work, err := newChurn(ctx, cp, aws)
	if err != nil {
		return err
	}
	var taken []sample
	ticker := time.NewTicker(pace)
	defer ticker.Stop()
	fmt.Printf("%8s %7s %14s %11s %13s %11s %7s\n", "time", "rounds", "live heap MiB", "Events MiB", "resident MiB", "goroutines", "series")
	for start := time.Now(); len(taken) < samples; <-ticker.C {
		if err := work.round(ctx); err != nil {
			return fmt.Errorf("round %d: %w", work.rounds, err)
		}
		if time.Since(start) < duration/samples*time.Duration(len(taken)+1) {
			continue
		}
		s, err := measure(metrics, pprof)
		if err != nil {
			return err
		}
		taken = append(taken, s)
		fmt.Printf("%8s %7d %14.1f %11.1f %13.1f %11.0f %7.0f\n", time.Since(start).Round(time.Second), work.rounds, s.heap, s.events, s.resident, s.goroutines, s.series)
	}
	return judge(os.Stdout, taken)
}
