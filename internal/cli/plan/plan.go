// Package plan works out what applying some manifests would replace.
package plan

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/internal/cli/manifest"
	"github.com/nodegate/nodegate/internal/impact"
	"github.com/nodegate/nodegate/internal/policy"
)

// Cluster is the state before the change, live or dumped.
type Cluster interface {
	client.Reader
	// DryRun makes wanted what the cluster would store. Stored is nil for a new object. A dump changes nothing.
	DryRun(ctx context.Context, stored, wanted *unstructured.Unstructured) error
	// KubernetesVersion is nil when unknown.
	KubernetesVersion() *version.Version
}

// Report is the plan. Scripts depend on its JSON.
type Report struct {
	Changes []impact.Change `json:"changes"`
	// Notes are about the plan as a whole.
	Notes []string `json:"notes,omitempty"`
	// Findings are what the policies say of it.
	Findings []Finding `json:"findings,omitempty"`
}

// Options are what a plan needs beside the objects.
type Options struct {
	// Namespace is for objects that name none.
	Namespace string
	// Policies limit how many nodes a change may replace. They may be nil.
	Policies *policy.Set
}

// Run plans the changed objects. It writes nothing.
func Run(ctx context.Context, cluster Cluster, changed []*manifest.Document, opts Options) (*Report, error) {
	limits := &limiter{policies: opts.Policies, now: time.Now()}
	changes, err := nodeClassChanges(ctx, cluster, changed, limits)
	if err != nil {
		return nil, err
	}
	report := &Report{Changes: changes}
	if err := planTopologies(ctx, cluster, changed, opts.Namespace, limits, report); err != nil {
		return nil, err
	}
	limits.addTo(report)
	return report, nil
}
