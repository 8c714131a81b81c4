package desired

import (
	"encoding/json"
	"math"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"

	"sigs.k8s.io/cluster-api/exp/topology/scope"
)

// childName is the argv[0] under which the program renders, and does nothing else.
const childName = "nodegate-render"

// The limits of a child, and the exit codes with which it reports them.
const (
	maxTimePerCluster = 5 * time.Second
	maxMemory         = 256 << 20

	// usualMemory is where the collector starts to work.
	usualMemory = 40 << 20

	exitTooSlow  = 3
	exitTooLarge = 4
)

// A child is the running program started again. Taking over here, and not in main, makes
// that hold for every program that links this package: a test would otherwise run itself.
func init() {
	if len(os.Args) == 1 && os.Args[0] == childName {
		serve()
		os.Exit(0)
	}
}

// serve answers jobs until the parent closes its input.
func serve() {
	// Rendering makes much garbage and keeps little.
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(usualMemory)
	debug.SetMaxStack(maxMemory / 4)
	var ticksOfJob atomic.Int64
	ticksOfJob.Store(idle)
	go enforceLimits(&ticksOfJob)

	jobs, answers := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	var last blueprints
	for {
		var job question
		if jobs.Decode(&job) != nil {
			return
		}
		last.restore(&job.Job)
		ticksOfJob.Store(0)
		answer := job.answer()
		ticksOfJob.Store(idle)
		if answers.Encode(&answer) != nil {
			return
		}
	}
}

// idle is a count of ticks from which the limit is never reached.
const idle = math.MinInt64

// enforceLimits runs in the child, so that it ends even if the parent is killed. It sees an allocation
// when that is mapped, before its pages are filled. It keeps time by counting ticks, which a process
// misses while it is not run: a starved or suspended machine is not the fault of a template.
func enforceLimits(ticksOfJob *atomic.Int64) {
	const tick = 5 * time.Millisecond
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for range time.Tick(tick) {
		metrics.Read(samples)
		switch {
		case samples[0].Value.Uint64()-samples[1].Value.Uint64() > maxMemory:
			os.Exit(exitTooLarge)
		case ticksOfJob.Add(1) > int64(maxTimePerCluster/tick):
			os.Exit(exitTooSlow)
		}
	}
}

// blueprints are those of the last job. They outweigh a Cluster, so a repeat is not sent.
type blueprints [2]*scope.ClusterBlueprint

func (b *blueprints) omit(job *Job) {
	for i, source := range []*Source{&job.Before, &job.After} {
		if source.Blueprint == b[i] {
			source.Blueprint = nil
		} else {
			b[i] = source.Blueprint
		}
	}
}

func (b *blueprints) restore(job *Job) {
	for i, source := range []*Source{&job.Before, &job.After} {
		if source.Blueprint == nil {
			source.Blueprint = b[i]
		}
		b[i] = source.Blueprint
	}
}
