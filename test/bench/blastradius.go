package main

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/test/controlplane"
)

const (
	busyClass = "busy"
	nodePools = 20
)

// blastRadiusSuite sends the same updates to two managers, of which one has a fleet to count.
func blastRadiusSuite(ctx context.Context, b *bench) error {
	reviews, err := b.reviews(func(g generator, index int) change {
		old := g.class(index, typical)
		old.Name = busyClass
		class := old.DeepCopy()
		class.Spec.Tags[g.word()] = g.word()
		return change{object: class, old: old}
	})
	if err != nil {
		return err
	}
	claims := sized(b, 5000, 100)
	return b.withClaims(ctx, claims, func(busy webhook) error {
		busy.says = fmt.Sprintf("replaces %d nodes in %d NodePools", claims, nodePools)
		if err := awaitCache(ctx, busy, reviews[0]); err != nil {
			return err
		}
		return b.withClaims(ctx, 0, func(empty webhook) error {
			return b.compareWebhooks(ctx, "EC2NodeClass, a tag added", reviews, 1, busy, empty)
		})
	})
}

func (b *bench) withClaims(ctx context.Context, claims int, use func(webhook) error) error {
	return withCluster(func(c *cluster) error {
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
			return use(c.nodeClassWebhook(fmt.Sprintf("%d NodeClaims", claims), pid))
		})
	})
}

// awaitCache returns once the manager has seen every NodeClaim, or else with its last wrong answer.
func awaitCache(ctx context.Context, w webhook, r review) error {
	probe := w.under(load{reviews: []review{r}, clients: 1})
	var last error
	err := wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
		last = probe.verify(ctx)
		return last == nil, nil
	})
	return cmp.Or(last, err)
}
