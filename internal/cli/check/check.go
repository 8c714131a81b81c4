// Package check judges manifests as a cluster with nodegate would judge their creation.
package check

import (
	"context"
	"runtime"

	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/client-go/util/workqueue"

	"github.com/nodegate/nodegate/internal/cli/manifest"
)

// Options are what is known of the cluster that the manifests are meant for.
type Options struct {
	// KubernetesVersion is nil when unknown.
	KubernetesVersion *version.Version
}

// Run checks every object of a guarded kind in the input.
func Run(in manifest.Input, opts Options) *Report {
	loaded := manifest.Map(in, opts.examine)
	judgeTopologies(loaded.Values)

	report := &Report{Results: []*Result{}, Errors: loaded.Errors, IgnoredFiles: loaded.Ignored}
	report.Summary.Files = loaded.Files
	for _, e := range loaded.Values {
		report.add(e.result)
	}
	return report
}

// examined is an object after the first pass. It is empty for a kind that nodegate does not guard.
type examined struct {
	result *Result
	// topology is set where the result waits for the rest of the input.
	topology *topologyObject
}

func inParallel(count int, work func(int)) {
	workqueue.ParallelizeUntil(context.Background(), runtime.GOMAXPROCS(0), count, work)
}
