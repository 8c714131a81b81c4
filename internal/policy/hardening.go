package policy

import (
	"strings"

	"k8s.io/utils/ptr"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/ami"
	"github.com/nodegate/nodegate/internal/rules"
)

var volumesPath = specPath.Child("blockDeviceMappings")

func encryptedVolumes(_ *spec, r *run) (found []rules.Finding) {
	// Every other family's default disks are encrypted.
	if len(r.nodeClass.BlockDeviceMappings) == 0 && ami.FamilyOf(r.nodeClass) == v1alpha1.AMIFamilyCustom {
		return []rules.Finding{{
			Path:    volumesPath,
			Problem: "Volumes must be encrypted, and the Custom family leaves that to the image",
			Fix:     "Map each disk, with encrypted: true",
		}}
	}
	for i, mapping := range r.nodeClass.BlockDeviceMappings {
		if mapping.EBS == nil || !ptr.Deref(mapping.EBS.Encrypted, false) {
			found = append(found, rules.Finding{
				Path: volumesPath.Index(i).Child("ebs", "encrypted"), Subject: strings.TrimPrefix(ptr.Deref(mapping.DeviceName, ""), "/dev/"),
				Problem: "Volumes must be encrypted", Fix: "Set encrypted to true",
			})
		}
	}
	return found
}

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
