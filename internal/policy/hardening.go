package policy

import (
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/ami"
	"github.com/nodegate/nodegate/internal/rules"
)

var volumesPath = specPath.Child("blockDeviceMappings")

func encryptedVolumes(_ *spec, r *run) (found []rules.Finding) {
	if len(r.nodeClass.BlockDeviceMappings) == 0 {
		// Every other family's default disks are encrypted.
		if ami.FamilyOf(r.nodeClass) != v1alpha1.AMIFamilyCustom {
			return nil
		}
		if alias, _ := ami.AliasOf(r.nodeClass); len(ami.DefaultDisks(alias.Family)) == 0 {
			return []rules.Finding{{
				Path:    volumesPath,
				Problem: "Volumes must be encrypted, and the Custom family leaves that to the image",
				Fix:     "Map each disk, with encrypted: true",
			}}
		}
	}
	for i, mapping := range r.nodeClass.BlockDeviceMappings {
		if mapping.EBS == nil || !ptr.Deref(mapping.EBS.Encrypted, false) {
			found = append(found, rules.Finding{
				Path: volumesPath.Index(i).Child("ebs", "encrypted"), Subject: shortDevice(ptr.Deref(mapping.DeviceName, "")),
				Problem: "Volumes must be encrypted", Fix: "Set encrypted to true",
			})
		}
	}
	return append(found, unmappedDisks(r.nodeClass)...)
}

// unmappedDisks finds the image's own disks that the mappings leave out, since one mapping displaces all the defaults.
func unmappedDisks(class *v1alpha1.NodeClassSpec) (found []rules.Finding) {
	mapped := func(device string) bool {
		return slices.ContainsFunc(class.BlockDeviceMappings, func(m v1alpha1.BlockDeviceMapping) bool {
			return shortDevice(ptr.Deref(m.DeviceName, "")) == shortDevice(device)
		})
	}
	alias, aliased := ami.AliasOf(class)
	// Only an alias says for certain which disks the image has.
	if !aliased && !mapped("xvda") && !mapped("sda1") {
		return []rules.Finding{{
			Path: volumesPath, Severity: rules.Warn,
			Problem: "Volumes must be encrypted, and the boot disk seems to be left to the image",
			Fix:     "Map it too, with encrypted: true. It is usually /dev/xvda or /dev/sda1",
		}}
	}
	for _, disk := range ami.DefaultDisks(alias.Family) {
		if !mapped(disk.Device) {
			found = append(found, rules.Finding{
				Path: volumesPath, Subject: shortDevice(disk.Device),
				Problem: "Volumes must be encrypted, and " + disk.Device + " is left to the image, which does not encrypt it",
				Fix:     "Map it, with encrypted: true",
			})
		}
	}
	return found
}

// shortDevice drops the /dev/, which is optional to EC2.
func shortDevice(name string) string { return strings.TrimPrefix(name, "/dev/") }

func imdsV2(_ *spec, r *run) []rules.Finding {
	if options := r.nodeClass.MetadataOptions; options == nil || ptr.Deref(options.HTTPTokens, "required") == "required" {
		return nil
	}
	return []rules.Finding{{Path: specPath.Child("metadataOptions", "httpTokens"), Problem: "Only IMDSv2 is allowed", Fix: `Write "required"`}}
}

func publicAddresses(_ *spec, r *run) []rules.Finding {
	public := r.nodeClass.AssociatePublicIPAddress
	if public != nil && !*public {
		return nil
	}
	// Going from "left out" to true is worse, and the reverse is not.
	f := rules.Finding{Path: specPath.Child("associatePublicIPAddress"), Problem: "Nodes may not have public addresses", Fix: "Set this to false", Excess: 1}
	if public == nil {
		f.Problem, f.Excess = f.Problem+", and a public subnet would give them one", 0
	}
	return []rules.Finding{f}
}
