package main

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

// policiesCases send the same creates to managers with 0, 10 and 100 policies.
func policiesCases() []benchCase {
	with := func(title string, cel bool) func(context.Context, *bench) error {
		return func(ctx context.Context, b *bench) error {
			requests, err := reviews(typicalCreate.changes(b.generator(), b.requests(), b.requests()))
			if err != nil {
				return err
			}
			return b.withPolicies(ctx, 0, cel, func(none webhook) error {
				return b.withPolicies(ctx, 10, cel, func(ten webhook) error {
					return b.withPolicies(ctx, 100, cel, func(hundred webhook) error {
						return b.compareWebhooks(ctx, typicalCreate.String()+"; "+title, b.load(requests, nil, 16), none, ten, hundred)
					})
				})
			})
		}
	}
	return []benchCase{
		{"policies/typed", with("five typed rules a policy", false)},
		{"policies/cel", with("five typed rules a policy, and one in CEL", true)},
	}
}

func (b *bench) withPolicies(ctx context.Context, count int, cel bool, use func(webhook) error) error {
	return withCluster(guarded(), func(c *cluster) error {
		return b.withManager(ctx, c, func(pid int) error {
			w := c.nodegateWebhook(fmt.Sprintf("%d policies", count), nodeClassGVK, pid)
			var objects []client.Object
			for i := range count {
				objects = append(objects, benchPolicy(i, cel))
			}
			if err := c.createAll(ctx, objects); err != nil {
				return err
			}
			// Each policy has a tag of its own to refuse, which shows that it is in force.
			for i := range count {
				class := b.generator().class(i, typical)
				class.Spec.Tags[forbiddenTag(i)] = "yes"
				probe, err := change{object: class, faulty: true}.review()
				if err == nil {
					err = w.under(load{requests: []request{probe}, clients: 1}).verify(ctx)
				}
				if err != nil {
					return err
				}
			}
			return use(w)
		})
	})
}

func forbiddenTag(index int) string { return fmt.Sprintf("forbidden-%d", index) }

func benchPolicy(index int, cel bool) *v1alpha1.NodePolicy {
	policy := &v1alpha1.NodePolicy{
		ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprintf("policy-%d", index)},
		Spec: v1alpha1.NodePolicySpec{
			Match:                   v1alpha1.ObjectMatch{Kinds: []v1alpha1.GuardedKind{v1alpha1.KindEC2NodeClass}},
			Tags:                    v1alpha1.TagPolicy{Forbidden: []string{forbiddenTag(index)}},
			AMIs:                    v1alpha1.AMIPolicy{Families: []v1alpha1.AMIFamily{v1alpha1.AMIFamilyAL2023}},
			RequireEncryptedVolumes: true,
			RequireIMDSv2:           true,
			MaxReplacedNodes:        new(int32(100)),
		},
	}
	if cel {
		policy.Spec.Custom = []v1alpha1.CustomRule{{
			Name: "disk-size", Message: "The disk is too large",
			Expression: fmt.Sprintf("object.spec.blockDeviceMappings.all(m, quantity(m.ebs.volumeSize).isLessThan(quantity('%dGi')))", 1000+index),
		}}
	}
	return policy
}
