package desired

import (
	"encoding/json"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"sigs.k8s.io/cluster-api/exp/topology/scope"
)

// childName is the argv[0] under which the program renders, and does nothing else.
const childName = "nodegate-render"

// The limits of a child, and the exit codes with which it reports them.
const (
	maxTimePerCluster = 5 * time.Second
	maxMemory         = 256 << 20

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
	debug.SetMemoryLimit(maxMemory / 4)
	debug.SetMaxStack(maxMemory / 4)
	go watchMemory()

	jobs, answers := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	var last blueprints
	for {
		var job Job
		if jobs.Decode(&job) != nil {
			return
		}
		last.restore(&job)
		// The child keeps its own time, so that it ends even if the parent is killed.
		limit := time.AfterFunc(maxTimePerCluster, func() { os.Exit(exitTooSlow) })
		answer := job.run()
		limit.Stop()
		if answers.Encode(&answer) != nil {
			return
		}
	}
}

// watchMemory sees an allocation when it is mapped, which is before its pages are filled.
func watchMemory() {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for range time.Tick(5 * time.Millisecond) {
		metrics.Read(samples)
		if samples[0].Value.Uint64()-samples[1].Value.Uint64() > maxMemory {
			os.Exit(exitTooLarge)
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
