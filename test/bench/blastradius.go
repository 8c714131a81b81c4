package main

import (
	"context"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/test/controlplane"
)

const (
	busyClass = "busy"
	nodePools = 20
)

// blastRadius sends the same updates to two managers, of which one has a fleet to count.
func blastRadius(ctx context.Context, b *bench) error {
	changes := write{kind: nodeClassKind(typical), update: true}.changes(b.generator(), b.requests(), b.requests())
	for _, c := range changes {
		c.object.SetName(busyClass)
		c.old.SetName(busyClass)
	}
	requests, err := reviews(changes)
	if err != nil {
		return err
	}
	claims := sized(b, 5000, 100)
	return b.withClaims(ctx, claims, func(busy webhook) error {
		busy.says = fmt.Sprintf("replaces %d nodes in %d NodePools", claims, nodePools)
		return b.withClaims(ctx, 0, func(empty webhook) error {
			return b.compareWebhooks(ctx, "EC2NodeClass, a tag added", b.load(requests, nil, 1), busy, empty)
		})
	})
}

func (b *bench) withClaims(ctx context.Context, claims int, use func(webhook) error) error {
	return withCluster(guarded(), func(c *cluster) error {
		class := b.generator().class(0, typical)
		class.Name = busyClass
		objects := []client.Object{class}
		for pool := range nodePools {
			objects = append(objects, controlplane.NodePoolWithClaims(busyClass, fmt.Sprintf("pool-%d", pool), claims/nodePools)...)
		}
		return b.withManager(ctx, c, func(pid int) error {
			if err := c.createAll(ctx, objects); err != nil {
				return err
			}
			return use(c.nodegateWebhook(fmt.Sprintf("%d NodeClaims", claims), nodeClassGVK, pid))
		})
	})
}
