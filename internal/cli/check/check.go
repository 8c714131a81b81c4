// Package check judges manifests as a cluster with nodegate would judge their creation.
package check

import (
	"context"
	"runtime"
	"slices"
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

// Run checks every object of a guarded kind in the input.
func Run(in manifest.Input, opts Options) *Report {
	return opts.finish(context.Background(), manifest.Map(in, opts.examine))
}

// finish settles the results that waited for the rest of the input or for AWS.
func (o *Options) finish(ctx context.Context, loaded manifest.Output[examined]) *Report {
	o.judgeTopologies(ctx, loaded.Values)
	unanswered := o.resolveClasses(ctx, loaded.Values)

	report := &Report{Results: make([]*Result, 0, len(loaded.Values)), IgnoredFiles: loaded.Ignored}
	report.Errors, report.Summary.Files = slices.Concat(loaded.Errors, unanswered), loaded.Files
	for _, e := range loaded.Values {
		report.add(e.result)
	}
	return report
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
