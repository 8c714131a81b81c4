// Package check judges manifests as a cluster with nodegate would judge their creation.
package check

import (
	"context"
	"runtime"
	"time"

	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/internal/cli/manifest"
	"github.com/nodegate/nodegate/internal/cli/terminal"
	"github.com/nodegate/nodegate/internal/nodeclass"
	"github.com/nodegate/nodegate/internal/policy"
)

// Options are what is known of the cluster that the manifests are meant for. Each may be left out.
type Options struct {
	KubernetesVersion *version.Version
	Policies          *policy.Set
	// Now decides which exceptions have expired, and how old an AMI is.
	Now time.Time
	// Resolver makes the run ask AWS about each node class.
	Resolver *nodeclass.Resolver
	Progress *terminal.Progress

	// storedIn is the cluster that the objects come from, in an audit.
	storedIn client.Reader
}

// Source does a run. It hands over each result in the order of the input, and returns a report without them.
type Source func(emit func(*Result)) *Report

// Run checks every object of a guarded kind in the input, and keeps the results.
func Run(in manifest.Input, opts Options) *Report {
	var results []*Result
	report := Files(in, opts)(func(r *Result) { results = append(results, r) })
	report.Results = results
	return report
}

// Files keeps nothing of the input until it meets an object whose result must wait. Those after it wait too, to stay in order.
func Files(in manifest.Input, opts Options) Source {
	return func(emit func(*Result)) *Report {
		report := &Report{}
		var held []examined
		tally := manifest.Each(in, opts.examine, func(e examined) {
			if len(held) > 0 || e.topology != nil || e.class != nil {
				held = append(held, e)
			} else {
				report.add(e.result, emit)
			}
		})
		report.Errors, report.IgnoredFiles, report.Summary.Files = tally.Errors, tally.Ignored, tally.Files
		opts.finish(context.Background(), report, held, emit)
		return report
	}
}

// finish settles the results that waited for the rest of the input or for AWS.
func (o *Options) finish(ctx context.Context, report *Report, held []examined, emit func(*Result)) {
	o.judgeTopologies(ctx, held)
	report.Errors = append(report.Errors, o.resolveClasses(ctx, held)...)
	for _, e := range held {
		report.add(e.result, emit)
	}
}

// examined is an object after the first pass. It is empty for a kind that nodegate does not guard.
type examined struct {
	result *Result
	// topology is set where the result waits for the rest of the input, and class where it waits for AWS.
	topology *topologyObject
	class    *classObject
}

func inParallel(count int, work func(int)) {
	workqueue.ParallelizeUntil(context.Background(), runtime.GOMAXPROCS(0), count, work)
}
