package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/test/awssim"
	"github.com/nodegate/nodegate/test/controlplane"
)

// launchNodes does Karpenter's part: its NodeClaims run the class's plain x86 image, spread over the class's zones.
func launchNodes(class, pool string, count int) backstage {
	return func(ctx context.Context, s *stage) error {
		var report v1alpha1.NodeClassReport
		if err := s.cp.Client.Get(ctx, client.ObjectKey{Name: class}, &report); err != nil {
			return err
		}
		images, subnets := report.Status.AMIs, report.Status.Subnets
		plain := slices.IndexFunc(images, func(image v1alpha1.AMI) bool { return strings.Contains(image.Name, "x86_64-standard") })
		if plain < 0 || len(subnets) == 0 {
			return fmt.Errorf("the class %s has no plain x86 image, or no subnet", class)
		}

		objects := controlplane.NodePoolWithClaims(class, pool, count)
		if err := s.cp.Client.Create(ctx, objects[0]); err != nil {
			return err
		}
		for i, claim := range objects[1:] {
			labels := claim.GetLabels()
			labels["topology.kubernetes.io/zone"] = subnets[i%len(subnets)].Zone
			claim.SetLabels(labels)
			providerID := awssim.GroupInstance{ID: awssim.ID("i", claim.GetName())}.ProviderID()
			if err := controlplane.JoinNode(ctx, s.cp.Client, controlplane.ReadyNode(claim.GetName(), providerID)); err != nil {
				return err
			}
			if err := controlplane.LaunchClaim(ctx, s.cp.Client, claim, providerID, images[plain].ID); err != nil {
				return err
			}
		}
		return nil
	}
}
