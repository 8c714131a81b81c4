package ami

import "github.com/nodegate/nodegate/apis/v1alpha1"

// DefaultDisks are the disks of the family's own images, at the sizes that Karpenter
// gives them. It maps and encrypts them only for a class that has no mapping at all.
func DefaultDisks(family v1alpha1.AMIFamily) []Snapshot {
	switch {
	case family == v1alpha1.AMIFamilyAL2, family == v1alpha1.AMIFamilyAL2023:
		return []Snapshot{{Device: "/dev/xvda", SizeGiB: 20}}
	case family == v1alpha1.AMIFamilyBottlerocket:
		return []Snapshot{{Device: "/dev/xvda", SizeGiB: 4}, {Device: "/dev/xvdb", SizeGiB: 20}}
	case IsWindows(family):
		return []Snapshot{{Device: "/dev/sda1", SizeGiB: 50}}
	default:
		return nil
	}
}
