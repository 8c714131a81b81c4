// Package operator puts the webhooks and the controllers into one manager.
package operator

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/controller-runtime/pkg/metrics/filters"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/nodegate/nodegate/controllers/blueprint"
	"github.com/nodegate/nodegate/controllers/leader"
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
	// Certificate, if named, is the cert-manager Certificate behind the webhooks' files.
	Certificate client.ObjectKey

	HealthProbeAddress string
	PprofAddress       string
	Leader             leader.Options
	ShutdownDelay      time.Duration
}

// Run serves until the context ends, and then drains.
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
	elector, err := leader.New(mgr, opts.Leader, metrics.Registry)
	if err != nil {
		return err
	}
	leading, leadingMetrics := elector.Manager(mgr), elector.Registerer(metrics.Registry)
	admission := &drainingServer{}
	providers := kinds.NewOnDemand(optional, mgr.GetAPIReader())
	aws := cloud.New(cloud.Options{Registerer: metrics.Registry, LaunchRoleARN: opts.LaunchRoleARN})

	err = errors.Join(
		mgr.Add(kubernetes),
		mgr.AddHealthzCheck("ping", healthz.Ping),
		mgr.AddReadyzCheck("shutdown", admission.ready),
		mgr.AddReadyzCheck("policies", compiled.Ready),
		policy.Setup(ctx, leading, compiled),
		nodeclass.Setup(leading, nodeclass.Options{
			Kinds: optional, Cloud: aws, KubernetesVersion: kubernetes.Current, ClusterName: opts.ClusterName,
			Fleet: nodes, Policies: compiled, Metrics: leadingMetrics, LaunchCheck: opts.LaunchCheck,
		}),
		blueprint.Setup(leading, providers, compiled),
		topology.Setup(leading, providers, compiled, opts.Topology),
		nodegroup.Setup(leading, nodegroup.Options{
			Settings: opts.NodeGroups, Kinds: optional, Cloud: aws, Metrics: leadingMetrics, ClusterName: opts.ClusterName,
		}),
	)
	if opts.Webhooks {
		err = errors.Join(err,
			addWebhookServer(mgr, admission, opts),
			webhooks.Setup(admission, webhooks.Options{Metrics: metrics.Registry, Kinds: providers, Fleet: nodes, Policies: compiled.Current, KubernetesVersion: kubernetes.Current}),
		)
	}
	if err != nil {
		return err
	}
	go paceCollector(ctx)
	return serve(ctx, mgr, admission, elector, opts)
}

// +kubebuilder:rbac:groups=authentication.k8s.io,resources=tokenreviews,verbs=create
// +kubebuilder:rbac:groups=authorization.k8s.io,resources=subjectaccessreviews,verbs=create

func managerOptions(opts Options) manager.Options {
	opts.Metrics.TLSOpts = opts.tlsOptions()
	if opts.Metrics.SecureServing {
		opts.Metrics.FilterProvider = filters.WithAuthenticationAndAuthorization
	}
	return manager.Options{
		Scheme:                 scheme.New(),
		Metrics:                opts.Metrics,
		HealthProbeBindAddress: opts.HealthProbeAddress,
		PprofBindAddress:       opts.PprofAddress,
		Cache:                  cache.Options{DefaultTransform: strip, NewInformer: newInformer},
		NewCache:               kinds.NewManagerCache,
		// A controller that cannot list yet keeps trying. Giving up would take the webhooks down with it.
		Controller: config.Controller{CacheSyncTimeout: math.MaxInt64},
	}
}
