// Package nodeclass keeps the status of LaunchClasses, and a NodeClassReport for each EC2NodeClass.
package nodeclass

import (
	"errors"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/controllers/leader"
	"github.com/nodegate/nodegate/internal/cloud"
	"github.com/nodegate/nodegate/internal/fleet"
	"github.com/nodegate/nodegate/internal/karpenter"
	"github.com/nodegate/nodegate/internal/kinds"
	"github.com/nodegate/nodegate/internal/nodeclass"
	"github.com/nodegate/nodegate/internal/policies"
)

// Workers spend their time waiting, and only lookups that wait together can share an AWS call.
const workers = 256

const kindLaunchClass, kindEC2NodeClass = "LaunchClass", "EC2NodeClass"

// Options are what the controllers need besides a manager.
type Options struct {
	Kinds    *kinds.Cache
	Cloud    *cloud.Client
	Fleet    *fleet.Fleet
	Policies *policies.Cache
	Metrics  prometheus.Registerer
	// KubernetesVersion answers from memory. When its answer changes, every class is resolved again.
	KubernetesVersion func() *version.Version
	// ClusterName is the EKS cluster's name, if there is one.
	ClusterName string
	// LaunchCheck turns on the dry runs.
	LaunchCheck bool
	// Clock defaults to the real one. It must be the one that Cloud has.
	Clock clock.PassiveClock
}

// +kubebuilder:rbac:groups=nodegate.io,resources=launchclasses,verbs=get;list;watch
// +kubebuilder:rbac:groups=nodegate.io,resources=nodeclassreports,verbs=get;list;watch;create;delete
// +kubebuilder:rbac:groups=nodegate.io,resources=launchclasses/status;nodeclassreports/status,verbs=update
// +kubebuilder:rbac:groups=karpenter.k8s.aws,resources=ec2nodeclasses,verbs=get;list;watch

// Setup adds a controller for each of the two kinds. Karpenter's CRD need not be installed.
func Setup(mgr manager.Manager, opts Options) error {
	if opts.Clock == nil {
		opts.Clock = clock.RealClock{}
	}
	resolver := &nodeclass.Resolver{Cloud: opts.Cloud, ClusterName: opts.ClusterName}
	classes := &launchClassReconciler{newUpdater(mgr, opts, resolver, kindLaunchClass)}
	reports := &reportReconciler{newUpdater(mgr, opts, resolver, kindEC2NodeClass)}
	options := controller.Options{MaxConcurrentReconciles: workers}

	reporting := builder.ControllerManagedBy(mgr).WithOptions(options).
		For(&v1alpha1.NodeClassReport{}).
		WatchesRawSource(opts.Kinds.Source(&karpenter.EC2NodeClass{}, &handler.EnqueueRequestForObject{})).
		WatchesRawSource(opts.Policies.Selected(v1alpha1.KindEC2NodeClass, opts.Kinds, &karpenter.EC2NodeClassList{})).
		WatchesRawSource(reports.alarms)
	if opts.LaunchCheck {
		pools, err := watchPools(opts.Kinds)
		if err != nil {
			return err
		}
		reporting = reporting.WatchesRawSource(pools)
	}
	return errors.Join(
		builder.ControllerManagedBy(mgr).WithOptions(options).
			For(&v1alpha1.LaunchClass{}).
			WatchesRawSource(opts.Policies.Selected(v1alpha1.KindLaunchClass, mgr.GetCache(), &v1alpha1.LaunchClassList{})).
			WatchesRawSource(classes.alarms).
			Complete(leader.Only(classes)),
		reporting.Complete(leader.Only(reports)),
		// The source registers the kind too, but only once its controller has started.
		opts.Kinds.Want(&karpenter.EC2NodeClass{}),
		opts.Metrics.Register(classes.metrics),
		opts.Metrics.Register(reports.metrics),
	)
}
