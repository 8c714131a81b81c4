package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/nodegate/nodegate/test/awssim"
	"github.com/nodegate/nodegate/test/controlplane"
)

const clusterName = "bench"

// cluster is a control plane and an AWS account that nothing else has used.
type cluster struct {
	*controlplane.ControlPlane
	aws        *awssim.Server
	account    awssim.Account
	kubernetes string
	started    time.Time
}

// unguarded is a cluster with Karpenter's CRDs and any others.
func unguarded(crds ...controlplane.CRDSource) controlplane.Options {
	return controlplane.Options{CRDs: append(crds, controlplane.Karpenter), APIServer: func(server *envtest.APIServer) {
		// Without these it looks for a default route, which a network namespace with only loopback lacks.
		server.Configure().Set("advertise-address", "127.0.0.1").Set("endpoint-reconciler-type", "none")
	}}
}

// guarded also has nodegate's webhooks.
func guarded(crds ...controlplane.CRDSource) controlplane.Options {
	opts := unguarded(crds...)
	opts.Webhooks = true
	return opts
}

func withCluster(opts controlplane.Options, use func(*cluster) error) (err error) {
	aws, err := awssim.Start(awssim.Options{})
	if err != nil {
		return err
	}
	defer aws.Close()
	cp, err := controlplane.Start(opts)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, cp.Stop()) }()
	version, err := cp.KubernetesVersion()
	if err != nil {
		return err
	}
	account := aws.SeedAccount(clusterName, version.String())
	return use(&cluster{ControlPlane: cp, aws: aws, account: account, kubernetes: version.String(), started: time.Now()})
}

// withManager runs nodegate with its default flags, but for those given.
func (b *bench) withManager(ctx context.Context, c *cluster, use func(pid int) error, flags ...string) error {
	return withProcess(ctx, "nodegate", func(log io.Writer) (*controlplane.Process, error) {
		return c.StartManager(ctx, controlplane.ManagerOptions{
			Binary: b.nodegate, Args: append(flags, "--cluster-name="+clusterName), AWSEnv: c.aws.Env(), Log: log,
		})
	}, use)
}

// eventually returns once try succeeds, or else with its last error.
func eventually(ctx context.Context, try func() error) error {
	var last error
	err := wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
		last = try()
		return last == nil, nil
	})
	return cmp.Or(last, err)
}

// settle waits out the five seconds after a CRD is installed, in which the API server holds each create for two.
func (c *cluster) settle() { time.Sleep(time.Until(c.started.Add(5 * time.Second))) }

const writers = 8

func (c *cluster) createAll(ctx context.Context, objects []client.Object) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(writers)
	for _, object := range objects {
		group.Go(func() error { return c.Client.Create(ctx, object) })
	}
	return group.Wait()
}

// listWatch is for an informer, since the API server drops a plain watch that falls behind in a burst.
func (c *cluster) listWatch(empty client.ObjectList) *cache.ListWatch {
	return &cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, opts metav1.ListOptions) (runtime.Object, error) {
			list := empty.DeepCopyObject().(client.ObjectList)
			return list, c.Client.List(ctx, list, &client.ListOptions{Raw: &opts})
		},
		WatchFuncWithContext: func(ctx context.Context, opts metav1.ListOptions) (watch.Interface, error) {
			return c.Client.Watch(ctx, empty, &client.ListOptions{Raw: &opts})
		},
	}
}
