package nodeclass

import (
	"k8s.io/utils/ptr"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/ami"
)

// volumeSizes are the sizes, by device, at which a launch copies the image's snapshots.
// Without mappings, they are those that Karpenter gives the family.
func volumeSizes(spec *v1alpha1.NodeClassSpec) (sizes []ami.Snapshot) {
	for _, mapping := range spec.BlockDeviceMappings {
		if ebs := mapping.EBS; ebs != nil && ebs.SnapshotID == nil && ebs.SizeGiB() > 0 {
			sizes = append(sizes, ami.Snapshot{Device: ptr.Deref(mapping.DeviceName, ""), SizeGiB: ebs.SizeGiB()})
		}
	}
	if len(spec.BlockDeviceMappings) == 0 {
		return ami.DefaultDisks(ami.FamilyOf(spec))
	}
	return sizes
}
