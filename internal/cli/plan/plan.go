// Package plan works out what applying some manifests would replace.
package plan

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/internal/cli/manifest"
	"github.com/nodegate/nodegate/internal/impact"
)

// Cluster is the state before the change, live or dumped.
type Cluster interface {
	client.Reader
	// DryRun gives the object as the cluster would store it. A dump leaves it as it is.
	DryRun(ctx context.Context, object *unstructured.Unstructured) error
	// KubernetesVersion is nil when unknown.
	KubernetesVersion() *version.Version
}

// Report is the plan. Scripts depend on its JSON.
type Report struct {
	Changes []impact.Change `json:"changes"`
	// Notes are about the plan as a whole.
	Notes []string `json:"notes,omitempty"`
}

// Run plans the changed objects. It writes nothing. The namespace is for objects that name none.
func Run(ctx context.Context, cluster Cluster, changed []*manifest.Document, namespace string) (*Report, error) {
	changes, err := nodeClassChanges(ctx, cluster, changed)
	if err != nil {
		return nil, err
	}
	report := &Report{Changes: changes}
	return report, planTopologies(ctx, cluster, changed, namespace, report)
}
