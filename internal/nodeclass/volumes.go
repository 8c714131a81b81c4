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
	switch family := ami.FamilyOf(spec); {
	case len(spec.BlockDeviceMappings) > 0:
		return sizes
	case family == v1alpha1.AMIFamilyAL2, family == v1alpha1.AMIFamilyAL2023:
		return []ami.Snapshot{{Device: "/dev/xvda", SizeGiB: 20}}
	case family == v1alpha1.AMIFamilyBottlerocket:
		return []ami.Snapshot{{Device: "/dev/xvda", SizeGiB: 4}, {Device: "/dev/xvdb", SizeGiB: 20}}
	case ami.IsWindows(family):
		return []ami.Snapshot{{Device: "/dev/sda1", SizeGiB: 50}}
	default:
		return nil
	}
}
