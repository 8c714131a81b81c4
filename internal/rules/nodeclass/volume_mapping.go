package nodeclass

import (
	"fmt"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/nodegate/nodegate/internal/rules"
)

const maxVolumes = 50

var volumeTooMany = rule{
	ID:       "volume.too-many",
	Severity: rules.Deny,
	Doc:      "There are more than 50 block device mappings, or several have `rootVolume: true`. Where the cluster's own CRD has accepted more, its limit stands.",
	Check: func(in *Input) (found []finding) {
		if in.Admitted {
			return nil
		}
		if count := len(in.Spec.BlockDeviceMappings); count > maxVolumes {
			found = append(found, tooMany(volumesPath, "", "mappings", count, maxVolumes))
		}
		roots := 0
		for _, mapping := range in.Spec.BlockDeviceMappings {
			if mapping.RootVolume {
				roots++
			}
		}
		if roots > 1 {
			f := tooMany(volumesPath, "", "root volumes", roots, 1)
			f.Fix = "Keep rootVolume on the one that holds the kubelet's directory"
			found = append(found, f)
		}
		return found
	},
}

var volumeIncomplete = rule{
	ID:       "volume.incomplete",
	Severity: rules.Deny,
	Doc:      "A mapping lacks `deviceName` or `ebs`, or has neither a size nor a snapshot. Karpenter's CRD admits a missing `ebs`, and Karpenter then panics.",
	Check: func(in *Input) (found []finding) {
		for index, mapping := range in.Spec.BlockDeviceMappings {
			report := func(name, problem, fix string) {
				found = append(found, finding{
					Path: volumesPath.Index(index).Child(name), Problem: problem, Fix: fix, Subject: subject(deviceOf(mapping), problem),
				})
			}
			if ptr.Deref(mapping.DeviceName, "") == "" {
				report("deviceName", "EC2 needs a device name, so every launch would fail", "Set one, such as /dev/xvda")
			}
			switch ebs := mapping.EBS; {
			case ebs == nil:
				report("ebs", "Karpenter panics on a mapping without ebs", "Add ebs with a volumeSize, or remove the mapping")
			case ebs.VolumeSize == nil && ebs.SnapshotID == nil && !in.Admitted:
				report("ebs", "The volume has no size", "Set volumeSize or snapshotID")
			}
		}
		return found
	},
}

var volumeDeviceName = rule{
	ID:       "volume.device-name",
	Severity: rules.Deny,
	Doc:      "`deviceName` is an NVMe name, which only the node's kernel gives. Any other name unlike `/dev/sdf`, `/dev/xvdb` or `xvdh` warns.",
	Check: func(in *Input) (found []finding) {
		for index, mapping := range in.Spec.BlockDeviceMappings {
			name, device := ptr.Deref(mapping.DeviceName, ""), deviceOf(mapping)
			if name == "" || isDevice(device) {
				continue
			}
			f := finding{
				Path:    volumesPath.Index(index).Child("deviceName"),
				Problem: rules.Quote(name) + " is a name that the kernel gives, and EC2 refuses it in a mapping",
				Fix:     fixFor(name, "Use a name such as /dev/xvdb or /dev/sdf"),
				Subject: device,
			}
			if !strings.HasPrefix(device, "nvme") {
				f.Severity, f.Problem = rules.Warn, rules.Quote(name)+" is unlike the device names that EC2 takes"
			}
			found = append(found, f)
		}
		return found
	},
}

var lowerLetters = newAlphabet(lowerChars)

func isDevice(device string) bool {
	for _, prefix := range []string{"xvd", "sd", "hd"} {
		if rest, ok := strings.CutPrefix(device, prefix); ok {
			letters := strings.TrimRight(rest, digitChars)
			return len(letters) <= 2 && lowerLetters.spells(letters)
		}
	}
	return false
}

var volumeDuplicate = rule{
	ID:       "volume.duplicate-device",
	Severity: rules.Deny,
	Doc:      "Two mappings name the same device, with or without `/dev/`, so every launch fails.",
	Check: func(in *Input) (found []finding) {
		first := map[string]int{}
		for index, mapping := range in.Spec.BlockDeviceMappings {
			device := deviceOf(mapping)
			earlier, seen := first[device]
			if !seen || device == "" {
				first[device] = index
				continue
			}
			found = append(found, finding{
				Path:    volumesPath.Index(index).Child("deviceName"),
				Problem: fmt.Sprintf("Mapping %d already uses %s, so every launch would fail", earlier, rules.Quote(*mapping.DeviceName)),
				Fix:     "Merge the two, or use another device",
				Subject: device,
			})
		}
		return found
	},
}

var volumeSnapshot = rule{
	ID:       "volume.snapshot",
	Severity: rules.Deny,
	Doc:      "`snapshotID` is not `snap-` and 8 or 17 hexadecimal digits, or `volumeInitializationRate` is outside 100 to 300 or has no snapshot to apply to.",
	Check: eachVolume(func(in *Input, v volume) (found []finding) {
		// Beside a size, an empty id is what a template leaves of an optional snapshot.
		if v.SnapshotID != nil && (v.hasSnapshot() || v.VolumeSize == nil) && !isResourceID(*v.SnapshotID, "snap-") {
			found = append(found, malformedID(v.path("snapshotID"), *v.SnapshotID, "snapshot", "snap-"))
		}
		const name = "volumeInitializationRate"
		switch rate, allowed := v.VolumeInitializationRate, (span{100, 300}); {
		case rate == nil || in.Admitted:
		case !v.hasSnapshot():
			found = append(found, finding{Path: v.path(name), Problem: "There is no snapshot to copy in", Fix: "Set snapshotID, or remove this"})
		case !allowed.holds(*rate):
			found = append(found, allowed.outside(v.path(name), name, *rate))
		}
		return found
	}),
}
