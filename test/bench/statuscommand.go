package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/cli/status"
	"github.com/nodegate/nodegate/test/controlplane"
)

// statusCommandCases time `nodegate status` over that many Clusters, and half as many node classes and node groups.
func statusCommandCases() []benchCase {
	return bySize("status-command", []int{100, 1000}, 10, func(ctx context.Context, b *bench, count int) error {
		return withCluster(unguarded(controlplane.ClusterAPI, controlplane.Providers), func(c *cluster) error {
			if err := b.installStatus(ctx, c, count); err != nil {
				return err
			}
			nodegate := command{
				name:  "nodegate",
				argv:  []string{b.nodegate, "status", "--kubeconfig", c.Kubeconfig, "-o", "json"},
				judge: func(stdout []byte, _ int) error { return judgeStatus(stdout, count) },
			}
			return b.compare(ctx, fmt.Sprintf("Clusters: %d; node classes: %d; node groups: %[2]d", count, count/2), usualRounds, nodegate.contender())
		})
	})
}

// installStatus lets the manager report on one object of each sort, and then copies its reports.
func (b *bench) installStatus(ctx context.Context, c *cluster, count int) error {
	f, err := shared.fleet(b.generator(), c, 1)
	if err != nil {
		return err
	}
	f.classes[0].SetName(shop(0))
	group := layout{nodes: 10, groups: 1}
	if err := errors.Join(c.createAll(ctx, f.classes), c.installTopologies(ctx, 1), group.install(ctx, c)); err != nil {
		return err
	}
	class, topology, monitor := &unstructured.Unstructured{}, &unstructured.Unstructured{}, &unstructured.Unstructured{}
	err = b.withManager(ctx, c, func(int) error {
		return errors.Join(
			c.awaitReady(ctx, "NodeClassReport", client.ObjectKey{Name: shop(0)}, class),
			c.awaitReady(ctx, "TopologyReport", client.ObjectKey{Namespace: topologyNamespace, Name: shop(0)}, topology),
			c.awaitReady(ctx, "NodeGroupMonitor", client.ObjectKey{Name: group.monitorOf(0)}, monitor))
	})
	if err != nil {
		return err
	}
	return errors.Join(c.replicate(ctx, shopPrefix, count/2, class), c.replicate(ctx, shopPrefix, count, topology), c.replicate(ctx, "group", count/2, monitor))
}

func (c *cluster) awaitReady(ctx context.Context, kind string, key client.ObjectKey, into *unstructured.Unstructured) error {
	into.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(kind))
	return eventually(ctx, func() error {
		if err := c.Client.Get(ctx, key, into); err != nil {
			return err
		}
		if _, ready, err := readyStatus(into); err != nil || ready {
			return err
		}
		return fmt.Errorf("the %s is not Ready: %v", kind, into.Object["status"])
	})
}

func judgeStatus(stdout []byte, count int) error {
	var report status.Report
	if err := json.Unmarshal(stdout, &report); err != nil {
		return err
	}
	named := func(rows []status.Row, part string) (found int) {
		for _, row := range rows {
			if strings.Contains(row.Name, part) && row.State != status.Problem && row.State != status.Unknown {
				found++
			}
		}
		return found
	}
	got := [...]int{named(report.Classes, shopPrefix), named(report.Topologies, shopPrefix), named(report.NodeGroups, "group-")}
	if want := [...]int{count / 2, count, count / 2}; got != want {
		return fmt.Errorf("it shows %v sound classes, topologies and node groups, want %v", got, want)
	}
	return nil
}
