package launch

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/cloud"
	"github.com/nodegate/nodegate/internal/karpenter"
)

// fallbacks are the types that Karpenter tries when no NodePool says better.
var fallbacks = []cloud.InstanceType{
	{Name: "m5.large", Architectures: []string{"x86_64"}},
	{Name: "m6g.large", Architectures: []string{"arm64"}},
}

// target is the node that the dry runs ask for.
type target struct {
	instanceType, image string
	pool                string
	dedicated           bool
}

// choose finds a type that a pool allows and an image fits. There must be an image.
func choose(types []cloud.InstanceType, pools []karpenter.NodePool, images []v1alpha1.AMI) target {
	for _, instanceType := range slices.SortedFunc(slices.Values(types), plainestFirst) {
		node := labelsOf(instanceType)
		image, fits := imageFor(node, images)
		i := slices.IndexFunc(pools, func(pool karpenter.NodePool) bool { return node.satisfy(pool.Spec.Template.Requirements()) })
		if fits && i >= 0 {
			return target{instanceType.Name, image, pools[i].Name, dedicated(pools[i])}
		}
	}

	chosen := target{instanceType: fallbacks[0].Name, image: images[0].ID}
	if len(pools) > 0 {
		chosen.pool, chosen.dedicated = pools[0].Name, dedicated(pools[0])
	}
	for _, fallback := range fallbacks {
		if image, fits := imageFor(labelsOf(fallback), images); fits {
			chosen.instanceType, chosen.image = fallback.Name, image
			return chosen
		}
	}
	// Only images for accelerators are left. They also boot without one, so the architecture is enough.
	if (labels{corev1.LabelArchStable: "arm64"}).satisfy(images[0].Requirements) {
		chosen.instanceType = fallbacks[1].Name
	}
	return chosen
}

// plainestFirst puts accelerators last, since their images may not fit the volume that others do.
func plainestFirst(a, b cloud.InstanceType) int {
	unusual := func(t cloud.InstanceType) int {
		if slices.ContainsFunc(fallbacks, func(f cloud.InstanceType) bool { return f.Name == t.Name }) {
			return 0
		}
		return 1
	}
	return cmp.Or(
		cmp.Compare(a.GPUs+a.Accelerators, b.GPUs+b.Accelerators), cmp.Compare(unusual(a), unusual(b)),
		cmp.Compare(a.VCPUs, b.VCPUs), cmp.Compare(a.Name, b.Name),
	)
}

func imageFor(node labels, images []v1alpha1.AMI) (id string, fits bool) {
	for _, image := range images {
		if node.satisfy(image.Requirements) {
			return image.ID, true
		}
	}
	return "", false
}

func dedicated(pool karpenter.NodePool) bool {
	requirements := pool.Spec.Template.Requirements()
	named := slices.ContainsFunc(requirements, func(r corev1.NodeSelectorRequirement) bool { return r.Key == labelTenancy })
	return named && labels{labelTenancy: "dedicated"}.satisfy(requirements)
}
