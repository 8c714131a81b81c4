package v1alpha1

import (
	"math"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

// SizeGiB is volumeSize as Karpenter sends it to EC2: in GiB, rounded up. It is zero if unset or unreadable.
func (b *BlockDevice) SizeGiB() int32 {
	// No volume's size has an exponent, and parsing a huge one takes minutes.
	if b.VolumeSize == nil || len(*b.VolumeSize) > 32 || strings.ContainsAny(*b.VolumeSize, "eE") {
		return 0
	}
	size, err := resource.ParseQuantity(*b.VolumeSize)
	if err != nil {
		return 0
	}
	return int32(min(max(math.Ceil(size.AsApproximateFloat64()/(1<<30)), 0), math.MaxInt32))
}
