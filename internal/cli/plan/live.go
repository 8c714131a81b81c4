package plan

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/internal/kubeversion"
	"github.com/nodegate/nodegate/internal/scheme"
)

// The advisory webhooks pass over dry runs by this name, which would do the plan's work twice.
const fieldManager = "nodegate-plan"

// Live is a running cluster.
type Live struct {
	client.Client
	version *version.Version
}

// NewLive fails if the API server does not answer.
func NewLive(config *rest.Config) (*Live, error) {
	server, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return nil, err
	}
	kubernetes, err := kubeversion.NewTracker(server)
	if err != nil {
		return nil, err
	}
	c, err := client.New(config, client.Options{Scheme: scheme.New(), DryRun: new(true), FieldOwner: fieldManager})
	return &Live{Client: c, version: kubernetes.Current()}, err
}

// DryRun sends the object as a create or an update, so that the cluster's schema and webhooks default it.
func (l *Live) DryRun(ctx context.Context, object *unstructured.Unstructured) error {
	if object.GetResourceVersion() == "" {
		return l.Create(ctx, object)
	}
	return l.Update(ctx, object)
}

// List reads the API server's cache, as a controller does. From etcd, even a narrow selector can cost a decoding of every object.
func (l *Live) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	return l.Client.List(ctx, list, append(options, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: "0"}})...)
}

// KubernetesVersion is the API server's.
func (l *Live) KubernetesVersion() *version.Version { return l.version }
