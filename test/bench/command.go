package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"sync"
	"time"
)

// command is a program that is timed from start to exit.
type command struct {
	name string
	// argv starts with the program, whose path is empty if it is absent.
	argv []string
	// judge fails on a wrong result.
	judge func(stdout []byte, exitCode int) error
}

func (c command) contender() contender {
	// The kernel's own peak for a child includes its parent's, so memory is polled, in a run that is not timed.
	var peakMiB float64
	return contender{
		name: c.name, absent: c.argv[0] == "",
		verify: func(ctx context.Context) error {
			_, err := c.run(ctx, func(pid int) {
				for used, err := usageOf(pid); err == nil; used, err = usageOf(pid) {
					peakMiB = max(peakMiB, used.peakMiB)
					time.Sleep(time.Millisecond)
				}
			})
			return err
		},
		round: func(ctx context.Context) (sample, error) {
			measured, err := c.run(ctx, func(int) {})
			return append(measured, figure{figurePeak, peakMiB}), err
		},
	}
}

func (c command) run(ctx context.Context, watch func(pid int)) (sample, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, c.argv[0], c.argv[1:]...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	var watching sync.WaitGroup
	defer watching.Wait()
	watching.Go(func() { watch(cmd.Process.Pid) })
	err := cmd.Wait()
	elapsed := time.Since(start)
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		return nil, err
	}
	state := cmd.ProcessState
	if err := c.judge(stdout.Bytes(), state.ExitCode()); err != nil {
		return nil, fmt.Errorf("%w\n%s", err, &stderr)
	}
	return sample{{figureWall, milliseconds(elapsed)}, {"CPU ms", milliseconds(state.UserTime() + state.SystemTime())}}, nil
}
