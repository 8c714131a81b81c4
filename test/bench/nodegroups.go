package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/karpenter"
	"github.com/nodegate/nodegate/test/awssim"
	"github.com/nodegate/nodegate/test/controlplane"
)

const (
	mostMiB        = 200
	slowestUnready = 2 * time.Second
)

// layout deals nodes out to groups in turn. Even groups are Auto Scaling groups, odd ones NodePools.
type layout struct{ nodes, groups int }

func nodeName(node int) string { return fmt.Sprintf("node-%d", node) }

func (l layout) monitorOf(node int) string {
	return fmt.Sprintf("%s-group-%d", [...]string{"autoscalinggroup", "nodepool"}[node%l.groups%2], node%l.groups)
}

// nodeGroupsCases time a new manager from its start to a Ready fleet, then heartbeats, then nodes that break.
func nodeGroupsCases() (cases []benchCase) {
	for _, full := range []layout{{500, 50}, {5000, 2}, {5000, 500}} {
		cases = append(cases, benchCase{fmt.Sprintf("node-groups/%d/%d", full.nodes, full.groups), func(ctx context.Context, b *bench) error {
			l := sized(b, full, layout{20, 4})
			return withCluster(guarded(), func(c *cluster) error {
				if err := l.install(ctx, c); err != nil {
					return err
				}
				return b.compare(ctx, fmt.Sprintf("Nodes: %d, in %d groups", l.nodes, l.groups), slowRounds,
					contender{name: "nodegate", round: func(ctx context.Context) (sample, error) { return b.nodeGroupsRound(ctx, c, l) }})
			})
		}})
	}
	return cases
}

func (l layout) install(ctx context.Context, c *cluster) error {
	writes, ctx := errgroup.WithContext(ctx)
	writes.SetLimit(writers)
	for g := range l.groups {
		name, size := fmt.Sprintf("group-%d", g), l.nodes/l.groups
		scaling := awssim.AutoScalingGroup{Name: name, Desired: size, Max: size, Tags: map[string]string{"kubernetes.io/cluster/" + clusterName: "owned"}}
		pool := controlplane.NodePoolWithClaims("default", name, size)
		for i := range size {
			instance := awssim.GroupInstance{ID: awssim.ID("i", nodeName(i*l.groups+g))}
			node := fullNode(nodeName(i*l.groups+g), instance.ProviderID())
			scaling.Instances = append(scaling.Instances, instance)
			if g%2 == 1 {
				node.Labels[karpenter.LabelNodePool] = name
				writes.Go(func() error { return controlplane.LaunchClaim(ctx, c.Client, pool[1+i], instance.ProviderID(), "") })
			}
			writes.Go(func() error { return controlplane.JoinNode(ctx, c.Client, node) })
		}
		if g%2 == 1 {
			writes.Go(func() error { return c.Client.Create(ctx, pool[0]) })
		} else {
			c.aws.PutAutoScalingGroup(scaling)
		}
	}
	return writes.Wait()
}

// fullNode has the bulk of a real one, about 10 KB: labels, and the kubelet's list of 50 images.
func fullNode(name, providerID string) *corev1.Node {
	node := controlplane.ReadyNode(name, providerID)
	node.Labels = map[string]string{}
	for i := range 30 {
		node.Labels[fmt.Sprintf("example.com/property-%d", i)] = name
	}
	for i := range 50 {
		image := fmt.Sprintf("registry.example.com/team/service-%d", i)
		node.Status.Images = append(node.Status.Images, corev1.ContainerImage{Names: []string{fmt.Sprintf("%s@sha256:%064d", image, i), image + ":v1.2.3"}})
	}
	return node
}

func (b *bench) nodeGroupsRound(ctx context.Context, c *cluster, l layout) (measured sample, err error) {
	ctx, cancel := context.WithTimeout(ctx, readyTimeout)
	defer cancel()
	for _, kind := range []client.Object{&v1alpha1.NodeGroupMonitor{}, &v1alpha1.FleetReport{}} {
		if err := c.Client.DeleteAllOf(ctx, kind); err != nil {
			return nil, err
		}
	}
	c.aws.ResetCalls()
	start := time.Now()
	err = b.withManager(ctx, c, func(pid int) error {
		if err := l.awaitFleet(ctx, c); err != nil {
			return err
		}
		ready, calls, beats := time.Since(start), c.aws.TotalCalls(), min(l.nodes, 500)
		beating, err := usageDuring(func() error { return c.heartbeats(ctx, beats) }, pid)
		if err != nil {
			return err
		}
		var delays []time.Duration
		breaking, err := usageDuring(func() (err error) {
			delays, err = l.breakNodes(ctx, c, sized(b, 50, 4))
			return err
		}, pid)
		if err != nil {
			return err
		}
		slowest := slices.Max(delays)
		measured = sample{
			{figureReady, ready.Seconds()}, {figureCalls, float64(calls)},
			{"CPU ms per heartbeat", 1000 * beating.cpuSeconds / float64(beats)},
			{"CPU ms per node change", 1000 * breaking.cpuSeconds / float64(len(delays))},
			{"slowest ms to show", float64(slowest.Milliseconds())}, {figurePeak, breaking.peakMiB},
		}
		if !b.quick && (slowest > slowestUnready || breaking.peakMiB > mostMiB) {
			return fmt.Errorf("past the limits of %s and %d MiB: %v", slowestUnready, mostMiB, measured)
		}
		return nil
	})
	return measured, err
}

func (l layout) awaitFleet(ctx context.Context, c *cluster) error {
	var report v1alpha1.FleetReport
	err := wait.PollUntilContextCancel(ctx, 100*time.Millisecond, true, func(ctx context.Context) (bool, error) {
		err := c.Client.Get(ctx, client.ObjectKey{Name: v1alpha1.FleetReportName}, &report)
		status := report.Status
		return status.Groups != nil && int(status.Groups.Ready) == l.groups && int(status.Current) == l.nodes, client.IgnoreNotFound(err)
	})
	if err != nil {
		return fmt.Errorf("with the groups at %+v: %w", report.Status.Groups, err)
	}
	return nil
}

// heartbeats fails if any monitor is written meanwhile.
func (c *cluster) heartbeats(ctx context.Context, count int) error {
	var before, after v1alpha1.NodeGroupMonitorList
	err := c.Client.List(ctx, &before)
	for node := 0; node < count && err == nil; node++ {
		err = controlplane.ReportNode(ctx, c.Client, nodeName(node), true)
	}
	if err != nil {
		return err
	}
	if err := c.Client.List(ctx, &after); err != nil {
		return err
	}
	if !slices.EqualFunc(before.Items, after.Items, func(a, b v1alpha1.NodeGroupMonitor) bool { return a.ResourceVersion == b.ResourceVersion }) {
		return fmt.Errorf("%d heartbeats caused a write", count)
	}
	return nil
}

// breakNodes turns nodes unready and back, one at a time, and times how long each change takes to show.
func (l layout) breakNodes(ctx context.Context, c *cluster, count int) (delays []time.Duration, err error) {
	for i := 0; i < 2*count && err == nil; i++ {
		node, ready, start := i/2, i%2 == 1, time.Now()
		if err := controlplane.ReportNode(ctx, c.Client, nodeName(node), ready); err != nil {
			return nil, err
		}
		err = wait.PollUntilContextCancel(ctx, 5*time.Millisecond, false, func(ctx context.Context) (bool, error) {
			var monitor v1alpha1.NodeGroupMonitor
			err := c.Client.Get(ctx, client.ObjectKey{Name: l.monitorOf(node)}, &monitor)
			return slices.Contains(monitor.Status.UnreadyNodes, nodeName(node)) != ready, err
		})
		delays = append(delays, time.Since(start))
	}
	return delays, err
}
