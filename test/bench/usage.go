package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"github.com/prometheus/procfs"
	"k8s.io/client-go/discovery"
)

// usage is what running processes have consumed so far, added up.
type usage struct {
	cpuSeconds float64
	peakMiB    float64
}

func usageOf(pids ...int) (used usage, err error) {
	for _, pid := range pids {
		process, err := procfs.NewProc(pid)
		if err != nil {
			return usage{}, fmt.Errorf("reading CPU time and memory, which needs Linux's /proc: %w", err)
		}
		stat, err := process.Stat()
		if err != nil {
			return usage{}, err
		}
		status, err := process.NewStatus()
		if err != nil {
			return usage{}, err
		}
		used.cpuSeconds += stat.CPUTime()
		used.peakMiB += float64(status.VmHWM) / (1 << 20)
	}
	return used, nil
}

// usageDuring is the CPU time that processes spend while work runs, and their peak memory since they started.
func usageDuring(work func() error, pids ...int) (usage, error) {
	before, err := usageOf(pids...)
	if err != nil {
		return usage{}, err
	}
	if err := work(); err != nil {
		return usage{}, err
	}
	after, err := usageOf(pids...)
	after.cpuSeconds -= before.cpuSeconds
	return after, err
}

// childNamed finds a process that envtest started, since it does not give out their ids.
func childNamed(name string) (int, error) {
	processes, err := procfs.AllProcs()
	if err != nil {
		return 0, err
	}
	for _, process := range processes {
		if stat, err := process.Stat(); err == nil && stat.PPID == os.Getpid() && stat.Comm == name {
			return stat.PID, nil
		}
	}
	return 0, fmt.Errorf("the benchmark has no child process named %s", name)
}

// apiWrites is the API server's own count of writes to Events and to Karpenter's and nodegate's kinds, refused ones included.
func (c *cluster) apiWrites(ctx context.Context) (float64, error) {
	server, err := discovery.NewDiscoveryClientForConfig(c.Config)
	if err != nil {
		return 0, err
	}
	text, err := server.RESTClient().Get().AbsPath("/metrics").DoRaw(ctx)
	if err != nil {
		return 0, err
	}
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(bytes.NewReader(text))
	var total float64
	for _, series := range families["apiserver_request_total"].GetMetric() {
		labels := map[string]string{}
		for _, pair := range series.GetLabel() {
			labels[pair.GetName()] = pair.GetValue()
		}
		counted := labels["resource"] == "events" || labels["group"] == "nodegate.io" || strings.HasPrefix(labels["group"], "karpenter.")
		if counted && !slices.Contains([]string{"GET", "LIST", "WATCH"}, labels["verb"]) {
			total += series.GetCounter().GetValue()
		}
	}
	return total, err
}
