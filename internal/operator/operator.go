// Package operator puts the webhooks and the controllers into one manager.
package operator

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"

	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/controller-runtime/pkg/metrics/filters"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/nodegate/nodegate/controllers/blueprint"
	"github.com/nodegate/nodegate/controllers/nodeclass"
	"github.com/nodegate/nodegate/controllers/nodegroup"
	"github.com/nodegate/nodegate/controllers/policy"
	"github.com/nodegate/nodegate/controllers/topology"
	"github.com/nodegate/nodegate/internal/cloud"
	"github.com/nodegate/nodegate/internal/fleet"
	"github.com/nodegate/nodegate/internal/kinds"
	"github.com/nodegate/nodegate/internal/kubeversion"
	"github.com/nodegate/nodegate/internal/policies"
	"github.com/nodegate/nodegate/internal/scheme"
	"github.com/nodegate/nodegate/webhooks"
)

// Options are the flags of `nodegate manager`.
type Options struct {
	ClusterName   string
	LaunchCheck   bool
	LaunchRoleARN string
	Topology      topology.Options
	NodeGroups    nodegroup.Settings

	Webhooks bool
	Webhook  webhook.Options
	Metrics  metricsserver.Options
	HTTP2    bool

	HealthProbeAddress      string
	PprofAddress            string
	LeaderElection          bool
	LeaderElectionNamespace string
}

// Run serves until the context ends.
func Run(ctx context.Context, restConfig *rest.Config, opts Options) error {
	server, err := discovery.NewDiscoveryClientForConfig(restConfig)
	if err != nil {
		return err
	}
	kubernetes, err := kubeversion.NewTracker(server)
	if err != nil {
		return err
	}
	mgr, err := manager.New(restConfig, managerOptions(opts))
	if err != nil {
		return fmt.Errorf("creating the manager: %w", err)
	}
	optional, err := kinds.New(mgr)
	if err != nil {
		return err
	}
	nodes, err := fleet.New(optional)
	if err != nil {
		return err
	}
	compiled, err := policies.New(optional)
	if err != nil {
		return err
	}
	providers := kinds.NewOnDemand(optional, mgr.GetAPIReader())
	aws := cloud.New(cloud.Options{Registerer: metrics.Registry, LaunchRoleARN: opts.LaunchRoleARN})

	err = errors.Join(
		mgr.Add(kubernetes),
		mgr.AddHealthzCheck("ping", healthz.Ping),
		mgr.AddReadyzCheck("ping", healthz.Ping),
		mgr.AddReadyzCheck("policies", compiled.Ready),
		policy.Setup(ctx, mgr, compiled),
		nodeclass.Setup(mgr, nodeclass.Options{
			Kinds: optional, Cloud: aws, KubernetesVersion: kubernetes.Current, ClusterName: opts.ClusterName,
			Fleet: nodes, Policies: compiled, Metrics: metrics.Registry, LaunchCheck: opts.LaunchCheck,
		}),
		blueprint.Setup(mgr, providers, compiled),
		topology.Setup(mgr, providers, compiled, opts.Topology),
		nodegroup.Setup(mgr, nodegroup.Options{
			Settings: opts.NodeGroups, Kinds: optional, Cloud: aws, Metrics: metrics.Registry, ClusterName: opts.ClusterName,
		}),
	)
	if opts.Webhooks {
		err = errors.Join(err,
			webhooks.Setup(mgr.GetWebhookServer(), webhooks.Options{Kinds: providers, Fleet: nodes, Policies: compiled.Current, KubernetesVersion: kubernetes.Current}),
			mgr.AddReadyzCheck("webhooks", mgr.GetWebhookServer().StartedChecker()),
		)
	}
	if err != nil {
		return err
	}
	go paceCollector(ctx)
	return mgr.Start(ctx)
}

// +kubebuilder:rbac:groups=authentication.k8s.io,resources=tokenreviews,verbs=create
// +kubebuilder:rbac:groups=authorization.k8s.io,resources=subjectaccessreviews,verbs=create

func managerOptions(opts Options) manager.Options {
	if !opts.HTTP2 {
		http1 := []func(*tls.Config){func(c *tls.Config) { c.NextProtos = []string{"http/1.1"} }}
		opts.Webhook.TLSOpts, opts.Metrics.TLSOpts = http1, http1
	}
	if opts.Metrics.SecureServing {
		opts.Metrics.FilterProvider = filters.WithAuthenticationAndAuthorization
	}
	return manager.Options{
		Scheme:                        scheme.New(),
		WebhookServer:                 webhook.NewServer(opts.Webhook),
		Metrics:                       opts.Metrics,
		HealthProbeBindAddress:        opts.HealthProbeAddress,
		PprofBindAddress:              opts.PprofAddress,
		LeaderElection:                opts.LeaderElection,
		LeaderElectionID:              "nodegate",
		LeaderElectionNamespace:       opts.LeaderElectionNamespace,
		LeaderElectionReleaseOnCancel: true,
		Cache:                         cache.Options{DefaultTransform: strip, NewInformer: newInformer},
	}
}
