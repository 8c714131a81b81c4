package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/test/awssim"
	"github.com/nodegate/nodegate/test/controlplane"
)

const clusterName = "bench"

// cluster is a control plane and an AWS account that nothing else has used.
type cluster struct {
	*controlplane.ControlPlane
	aws        *awssim.Server
	kubernetes string
	started    time.Time
}

func withCluster(use func(*cluster) error) (err error) {
	aws, err := awssim.Start(awssim.Options{})
	if err != nil {
		return err
	}
	defer aws.Close()
	cp, err := controlplane.Start(controlplane.Options{CRDs: []controlplane.CRDSource{controlplane.Karpenter}, Webhooks: true})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, cp.Stop()) }()
	version, err := cp.KubernetesVersion()
	if err != nil {
		return err
	}
	aws.SeedAccount(clusterName, version.String())
	return use(&cluster{ControlPlane: cp, aws: aws, kubernetes: version.String(), started: time.Now()})
}

// withManager runs nodegate with its default flags, and adds the end of its log to a failure.
func (b *bench) withManager(ctx context.Context, c *cluster, use func(pid int) error) error {
	var log bytes.Buffer
	manager, err := c.StartManager(ctx, controlplane.ManagerOptions{
		Binary: b.nodegate, Args: []string{"--cluster-name=" + clusterName}, AWSEnv: c.aws.Env(), Log: &log,
	})
	if err == nil {
		err = errors.Join(use(manager.Process.Pid), manager.Stop())
	}
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("%w\nnodegate's log ends:\n%s", err, log.Bytes()[max(0, log.Len()-2000):])
	}
	return err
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
