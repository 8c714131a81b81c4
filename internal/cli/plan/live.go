package plan

import (
	"context"
	"errors"
	"slices"

	"github.com/go-json-experiment/json"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/internal/cli/manifest"
	"github.com/nodegate/nodegate/internal/kubeversion"
)

// The advisory webhooks pass over dry runs by this name, which would do the plan's work twice.
const fieldManager = "nodegate-plan"

// fromCache is the resource version that lets the API server answer from its cache.
const fromCache = "0"

// Live is a running cluster.
type Live struct {
	client.Client
	server  rest.Interface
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
	httpClient, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	// This one is without discovery's time limit, which a long list could pass.
	if server, err = discovery.NewDiscoveryClientForConfigAndClient(config, httpClient); err != nil {
		return nil, err
	}
	c, err := client.New(config, client.Options{HTTPClient: httpClient, Scheme: knownKinds(), DryRun: new(true), FieldOwner: fieldManager})
	return &Live{Client: c, server: server.RESTClient(), version: kubernetes.Current()}, err
}

// DryRun has the cluster's schema and webhooks default the object. It is sent as
// a patch, since an update would conflict with any status written since the read.
func (l *Live) DryRun(ctx context.Context, stored, wanted *unstructured.Unstructured) error {
	if stored == nil {
		return l.Create(ctx, wanted)
	}
	return l.Patch(ctx, wanted, client.MergeFrom(stored))
}

// List reads the API server's cache, as a controller does. From etcd, even a narrow selector can cost a decoding of every object.
func (l *Live) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	return l.Client.List(ctx, list, append(options, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: fromCache}})...)
}

// records lists a kind in all namespaces as List would, but holds only one whole object at a time.
func (l *Live) records(ctx context.Context, gvk schema.GroupVersionKind) ([]*record, error) {
	mapping, err := l.RESTMapper().RESTMapping(gvk.GroupKind(), gvk.Version)
	if err != nil {
		return nil, err
	}
	body, err := l.server.Get().AbsPath("/apis", gvk.Group, gvk.Version, mapping.Resource.Resource).
		Param("resourceVersion", fromCache).SetHeader("Accept", "application/json").Stream(ctx)
	if err != nil {
		return nil, err
	}
	var list struct {
		Items []*record `json:"items"`
	}
	err = json.UnmarshalRead(body, &list, json.WithUnmarshalers(json.UnmarshalFunc(func(object []byte, r *record) error {
		*r = *newRecord(manifest.Stored("", slices.Clone(object)))
		return nil
	})))
	return list.Items, errors.Join(err, body.Close())
}

// KubernetesVersion is the API server's.
func (l *Live) KubernetesVersion() *version.Version { return l.version }
