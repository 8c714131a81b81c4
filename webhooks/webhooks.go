// Package webhooks serves admission. A handler reads the request and caches,
// and never waits on AWS or the API server.
package webhooks

import (
	"context"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/nodegate/nodegate/internal/fleet"
	"github.com/nodegate/nodegate/internal/kinds"
	"github.com/nodegate/nodegate/internal/policy"
	"github.com/nodegate/nodegate/internal/topology"
)

// Options are what the webhooks know of the cluster.
type Options struct {
	Kinds             *kinds.OnDemand
	Fleet             *fleet.Fleet
	KubernetesVersion func() *version.Version
	// Policies answers from memory, or fails until they are listed.
	Policies func(context.Context) (*policy.Set, error)
	Metrics  prometheus.Registerer
}

// Setup registers every webhook, and the caches that they read.
func Setup(server webhook.Server, opts Options) error {
	if err := topology.Index(opts.Kinds); err != nil {
		return err
	}
	meter := newMeter(opts.Metrics)
	for path, handler := range handlers(opts.Kinds, opts) {
		server.Register(path, meter.measure(path, handler))
	}
	return nil
}

// The paths are those of the kubebuilder:webhook markers.
func handlers(cache client.Reader, opts Options) map[string]http.Handler {
	return map[string]http.Handler{
		"/validate-karpenter-k8s-aws-v1-ec2nodeclass":     validateEC2NodeClass(cache, opts),
		"/validate-nodegate-io-v1alpha1-launchclass":      validateLaunchClass(opts),
		"/mutate-nodegate-io-v1alpha1-launchclass":        defaultLaunchClass(opts),
		"/validate-cluster-x-k8s-io-v1beta2-cluster":      validateCluster(cache, opts),
		"/validate-cluster-x-k8s-io-v1beta2-clusterclass": validateClusterClass(cache, opts),
		"/validate-nodegate-io-v1alpha1-nodepolicy":       validateNodePolicy(),
		"/validate-nodegate-io-v1alpha1-nodegroupmonitor": validateMonitor(),
		"/mutate-nodegate-io-v1alpha1-nodegroupmonitor":   defaultMonitor(),
		"/advise-rollout": adviseRollout(cache),
	}
}
