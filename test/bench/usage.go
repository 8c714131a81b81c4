package main

import (
	"fmt"

	"github.com/prometheus/procfs"
)

// usage is what a running process has consumed so far.
type usage struct {
	cpuSeconds float64
	peakMiB    float64
}

func usageOf(pid int) (usage, error) {
	process, err := procfs.NewProc(pid)
	if err != nil {
		return usage{}, fmt.Errorf("reading CPU time and memory, which needs Linux's /proc: %w", err)
	}
	stat, err := process.Stat()
	if err != nil {
		return usage{}, err
	}
	status, err := process.NewStatus()
	return usage{cpuSeconds: stat.CPUTime(), peakMiB: float64(status.VmHWM) / (1 << 20)}, err
}

// usageDuring is the CPU time that a process spends while work runs, and its peak memory since it started.
func usageDuring(pid int, work func() error) (usage, error) {
	before, err := usageOf(pid)
	if err != nil {
		return usage{}, err
	}
	if err := work(); err != nil {
		return usage{}, err
	}
	after, err := usageOf(pid)
	after.cpuSeconds -= before.cpuSeconds
	return after, err
}
