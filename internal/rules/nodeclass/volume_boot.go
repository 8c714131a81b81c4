package nodeclass

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/ami"
	"github.com/nodegate/nodegate/internal/rules"
)

const (
	linuxBootDevice        = "xvda"
	windowsBootDevice      = "sda1"
	bottlerocketDataDevice = "xvdb"
	// Bottlerocket's OS needs 4 GiB at most, so well above that someone wants room for pods.
	largeOSDiskGiB = 10
)

// imageFamily is the family of the images. An alias settles it, even beside amiFamily Custom.
func imageFamily(spec *v1alpha1.NodeClassSpec) (family v1alpha1.AMIFamily, certain bool) {
	if alias, ok := ami.AliasOf(spec); ok {
		return alias.Family, true
	}
	return ami.FamilyOf(spec), false
}

// bootDevice is that of the family's own images, or "" if there are none.
func bootDevice(family v1alpha1.AMIFamily) string {
	switch {
	case ami.IsWindows(family):
		return windowsBootDevice
	case slices.Contains(ami.Families, family):
		return linuxBootDevice
	default:
		return ""
	}
}

func isUsualBootDevice(device string) bool {
	return device == linuxBootDevice || device == windowsBootDevice
}

var volumeBootType = rule{
	ID:       "volume.boot-type",
	Severity: rules.Deny,
	Doc:      "The boot disk is of type `st1` or `sc1`, which EC2 cannot boot from. Without an alias the boot device is not certain, so this only warns.",
	Check: eachVolume(func(in *Input, v volume) []finding {
		volumeType := ptr.Deref(v.VolumeType, "")
		if volumeType != "st1" && volumeType != "sc1" || !isUsualBootDevice(v.device) {
			return nil
		}
		f := finding{Path: v.path("volumeType"), Problem: "This is the boot disk, and EC2 cannot boot from " + volumeType, Fix: "Use gp3"}
		if family, certain := imageFamily(in.Spec); !certain {
			f.Severity, f.Problem = rules.Warn, "This is likely the boot disk, and EC2 cannot boot from "+volumeType
		} else if v.device != bootDevice(family) {
			return nil
		}
		return []finding{f}
	}),
}

var volumeBootSmall = rule{
	ID:       "volume.boot-small",
	Severity: rules.Warn,
	Doc: "The boot disk is smaller than the family's usual snapshot: 20 GiB for AL2 and AL2023, 2 GiB for Bottlerocket, 4 GiB for its NVIDIA images. " +
		"EC2 would refuse it, but only AWS knows the real size, which status checks.",
	Check: eachVolume(func(in *Input, v volume) []finding {
		if v.device != linuxBootDevice || v.hasSnapshot() {
			return nil
		}
		size, usual := v.sizeGiB(), usualSnapshotGiB(in.Spec)
		if size == 0 || size >= usual {
			return nil
		}
		return []finding{{
			Path:    v.path("volumeSize"),
			Problem: fmt.Sprintf("Such images usually need %d GiB, and EC2 refuses a disk smaller than its snapshot", usual),
			Fix:     fmt.Sprintf("Use at least %dGi", usual),
		}}
	}),
}

func usualSnapshotGiB(spec *v1alpha1.NodeClassSpec) int64 {
	switch family, _ := imageFamily(spec); family {
	case v1alpha1.AMIFamilyAL2, v1alpha1.AMIFamilyAL2023:
		return 20
	case v1alpha1.AMIFamilyBottlerocket:
		// This runs for each volume, so a list past the limit must not make it quadratic.
		for _, t := range spec.AMISelectorTerms[:min(len(spec.AMISelectorTerms), maxTerms)] {
			if strings.Contains(ptr.Deref(t.Name, ""), "nvidia") || strings.Contains(ptr.Deref(t.SSMParameter, ""), "nvidia") {
				return 4
			}
		}
		return 2
	default:
		return 0
	}
}

var volumeWrongDisk = rule{
	ID:       "volume.wrong-disk",
	Severity: rules.Warn,
	Doc: "The mapping sizes a disk that pods do not use: on Bottlerocket a large `/dev/xvda` with no `/dev/xvdb`, " +
		"on Linux `/dev/sda1` with no `/dev/xvda`, or on Windows the reverse.",
	Check: func(in *Input) []finding {
		index := func(device string) int {
			return slices.IndexFunc(in.Spec.BlockDeviceMappings, func(m v1alpha1.BlockDeviceMapping) bool { return deviceOf(m) == device })
		}
		report := func(index int, problem, device string) []finding {
			return []finding{{Path: volumesPath.Index(index).Child("deviceName"), Problem: problem, Fix: "Size /dev/" + device + " instead"}}
		}
		family, _ := imageFamily(in.Spec)
		boot, other := bootDevice(family), windowsBootDevice
		if boot == windowsBootDevice {
			other = linuxBootDevice
		}
		pods := boot
		if family == v1alpha1.AMIFamilyBottlerocket {
			pods = bottlerocketDataDevice
		}
		if boot == "" || index(pods) >= 0 {
			return nil
		}
		if i := index(other); i >= 0 {
			return report(i, fmt.Sprintf("%s images boot from /dev/%s, so this adds a disk that pods do not use", family, boot), pods)
		}
		if i := index(boot); i >= 0 {
			if ebs := in.Spec.BlockDeviceMappings[i].EBS; ebs != nil && ebs.SizeGiB() > largeOSDiskGiB {
				return report(i, "This is Bottlerocket's OS disk, while images and pods live on its data disk", pods)
			}
		}
		return nil
	},
}
