package nodeclass

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

var volumesPath = specPath.Child("blockDeviceMappings")

// volume is a mapping that has an ebs block.
type volume struct {
	*v1alpha1.BlockDevice
	index  int
	device string
}

// eachVolume makes a check of the whole spec from a check of one volume.
// Across an update, a volume is known by its device.
func eachVolume(check func(in *Input, v volume) []finding) func(*Input) []finding {
	return func(in *Input) (found []finding) {
		for index, mapping := range in.Spec.BlockDeviceMappings {
			if mapping.EBS == nil {
				continue
			}
			v := volume{mapping.EBS, index, deviceOf(mapping)}
			for _, f := range check(in, v) {
				f.Subject = subject(v.device, f.Subject)
				found = append(found, f)
			}
		}
		return found
	}
}

// deviceOf drops the /dev/, which is optional to EC2.
func deviceOf(mapping v1alpha1.BlockDeviceMapping) string {
	return strings.TrimPrefix(ptr.Deref(mapping.DeviceName, ""), "/dev/")
}

func (v volume) path(name string) *field.Path { return volumesPath.Index(v.index).Child("ebs", name) }

// sizeGiB is 0 where the size is left to a snapshot, or malformed.
func (v volume) sizeGiB() int64 { return int64(v.SizeGiB()) }

func (v volume) hasSnapshot() bool { return ptr.Deref(v.SnapshotID, "") != "" }
