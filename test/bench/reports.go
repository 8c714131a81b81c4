package main

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	watchtools "k8s.io/client-go/tools/watch"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/test/capi"
	"github.com/nodegate/nodegate/test/controlplane"
)

const (
	topologyNamespace = metav1.NamespaceDefault
	shopPrefix        = "shop"
	machinesEach      = 10
)

func shop(index int) string { return fmt.Sprintf("%s-%d", shopPrefix, index) }

// installTopologies stores the class "standard" and its settled Clusters.
func (c *cluster) installTopologies(ctx context.Context, count int) error {
	objects := firstShop()
	if err := capi.Create(ctx, c.Client, append(capi.Class(topologyNamespace), objects...)...); err != nil {
		return err
	}
	return c.replicate(ctx, shopPrefix, count, objects...)
}

func firstShop() []*unstructured.Unstructured {
	return capi.Cluster{Namespace: topologyNamespace, ClassNamespace: topologyNamespace, Name: shop(0), Workers: machinesEach - 1}.Objects()
}

// reportsCases time a new manager from its start to the last Ready TopologyReport, then single Machine events.
func reportsCases() []benchCase {
	return bySize("reports", []int{100, 1000}, 5, func(ctx context.Context, b *bench, count int) error {
		return withCluster(unguarded(controlplane.ClusterAPI, controlplane.Providers), func(c *cluster) error {
			if err := c.installTopologies(ctx, count); err != nil {
				return err
			}
			return b.compare(ctx, fmt.Sprintf("Clusters: %d, of %d machines each", count, machinesEach), slowRounds,
				contender{name: "nodegate", round: func(ctx context.Context) (sample, error) { return b.reportsRound(ctx, c, count) }})
		})
	})
}

func (b *bench) reportsRound(ctx context.Context, c *cluster, count int) (measured sample, err error) {
	ctx, cancel := context.WithTimeout(ctx, readyTimeout)
	defer cancel()
	if err := c.Client.DeleteAllOf(ctx, &v1alpha1.TopologyReport{}, client.InNamespace(topologyNamespace)); err != nil {
		return nil, err
	}
	start := time.Now()
	err = b.withManager(ctx, c, func(pid int) error {
		if err := c.awaitTopologyReports(ctx, count); err != nil {
			return err
		}
		ready := time.Since(start)
		started, err := usageOf(pid)
		if err != nil {
			return err
		}
		events := sized(b, 200, 4)
		used, err := usageDuring(func() (err error) {
			for i := 0; i < events && err == nil; i++ {
				err = c.markMachine(ctx, shop(i/2%count), i%2 == 1)
			}
			return err
		}, pid)
		measured = sample{
			{figureReady, ready.Seconds()},
			{"CPU s", started.cpuSeconds},
			{"CPU ms per Machine event", 1000 * used.cpuSeconds / float64(events)},
			{figurePeak, used.peakMiB},
		}
		return err
	})
	return measured, err
}

func upToDate(machines int) string { return fmt.Sprintf("%d/%d", machines, machinesEach) }

func (c *cluster) awaitTopologyReports(ctx context.Context, count int) error {
	ready := sets.New[string]()
	reports := c.listWatch(&v1alpha1.TopologyReportList{})
	_, err := watchtools.UntilWithSync(ctx, reports, &v1alpha1.TopologyReport{}, nil, func(event watch.Event) (bool, error) {
		report := event.Object.(*v1alpha1.TopologyReport)
		if !meta.IsStatusConditionTrue(report.Status.Conditions, v1alpha1.ConditionReady) {
			return false, nil
		}
		if status := report.Status; status.UpToDate != upToDate(machinesEach) || len(status.NotChecked) > 0 {
			return false, fmt.Errorf("%s is Ready with %s machines and %q not checked", report.Name, status.UpToDate, status.NotChecked)
		}
		return ready.Insert(report.Name).Len() == count, nil
	})
	if err != nil {
		return fmt.Errorf("with %d of %d reports Ready: %w", ready.Len(), count, err)
	}
	return nil
}

// markMachine sets one Machine's UpToDate condition, and waits until the report counts it.
func (c *cluster) markMachine(ctx context.Context, cluster string, current bool) error {
	status, want := metav1.ConditionFalse, upToDate(machinesEach-1)
	if current {
		status, want = metav1.ConditionTrue, upToDate(machinesEach)
	}
	machine := &clusterv1.Machine{ObjectMeta: metav1.ObjectMeta{Namespace: topologyNamespace, Name: cluster + "-web-0"}}
	patch := fmt.Appendf(nil, `[{"op": "test", "path": "/status/conditions/2/type", "value": "UpToDate"},
		{"op": "replace", "path": "/status/conditions/2/status", "value": %q}]`, status)
	if err := c.Client.Status().Patch(ctx, machine, client.RawPatch(types.JSONPatchType, patch)); err != nil {
		return err
	}
	return wait.PollUntilContextCancel(ctx, 10*time.Millisecond, false, func(ctx context.Context) (bool, error) {
		report := &v1alpha1.TopologyReport{}
		err := c.Client.Get(ctx, client.ObjectKey{Namespace: topologyNamespace, Name: cluster}, report)
		return report.Status.UpToDate == want, err
	})
}
