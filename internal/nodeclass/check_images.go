package nodeclass

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/ami"
	"github.com/nodegate/nodegate/internal/rules"
)

// gradeImages fails when no image is left for ordinary instances, and warns when only some are lost.
func gradeImages(choices []ami.Choice, reason, fix string, problem func(ami.Image) string) judgement {
	var problems []string
	ordinary, ordinaryLeft := 0, 0
	for _, choice := range choices {
		found := problem(choice.Image)
		if found != "" {
			problems = append(problems, fmt.Sprintf("%s (%s) %s", choice.ID, rules.Quote(choice.Name), found))
		}
		if !choice.Variant.Accelerated() {
			ordinary++
			if found == "" {
				ordinaryLeft++
			}
		}
	}
	return grade(problems, len(problems) == len(choices) || (ordinary > 0 && ordinaryLeft == 0), reason, fix)
}

func checkVolumeSize(found *evidence) judgement {
	spec := found.request.Spec
	volumes := volumeSizes(spec)
	j, lacks := lacking(found.AMIs.Outcome)
	if !lacks {
		j = gradeImages(found.AMIs.Choices, v1alpha1.ReasonVolumeTooSmall,
			"EC2 refuses a volume smaller than its snapshot; raise volumeSize in spec.blockDeviceMappings",
			func(image ami.Image) string { return tooSmall(volumes, image) })
	}
	// Karpenter's defaults follow its aliases, and its version may have larger ones than nodegate knows.
	if _, aliased := ami.AliasOf(spec); aliased && len(spec.BlockDeviceMappings) == 0 {
		j = j.doubted()
	}
	return j.about(found.AMIs.Question, volumes)
}

func tooSmall(volumes []ami.Snapshot, image ami.Image) string {
	for _, snapshot := range image.Snapshots {
		for _, volume := range volumes {
			sameDevice := strings.TrimPrefix(volume.Device, "/dev/") == strings.TrimPrefix(snapshot.Device, "/dev/")
			if sameDevice && volume.SizeGiB < snapshot.SizeGiB {
				return fmt.Sprintf("needs %d GiB on %s, which has %d GiB", snapshot.SizeGiB, rules.Quote(snapshot.Device), volume.SizeGiB)
			}
		}
	}
	return ""
}

// gradeNames judges images by what Amazon wrote into their names. Others' names prove nothing.
func gradeNames(found *evidence, reason, fix string, problem func(ami.Name) string) judgement {
	if j, lacks := lacking(found.AMIs.Outcome); lacks {
		return j
	}
	if !slices.ContainsFunc(found.AMIs.Choices, func(c ami.Choice) bool { _, known := c.AmazonName(); return known }) {
		return notChecked("no selected AMI is one of Amazon's EKS images")
	}
	return gradeImages(found.AMIs.Choices, reason, fix, func(image ami.Image) string {
		if name, known := image.AmazonName(); known {
			return problem(name)
		}
		return ""
	})
}

func checkAMIFamily(found *evidence) judgement {
	family := ami.FamilyOf(found.request.Spec)
	if !slices.Contains(ami.Families, family) {
		return judgement{}
	}
	allWindows := ami.IsWindows(family)
	j := gradeNames(found, v1alpha1.ReasonAMIFamilyMismatch,
		fmt.Sprintf("Nodes get user data for %s; change spec.amiFamily or select another AMI", family),
		func(name ami.Name) string {
			if name.Family == family {
				return ""
			}
			allWindows = allWindows && ami.IsWindows(name.Family)
			return "is built for " + string(name.Family)
		})
	// Windows releases bootstrap alike, so such nodes join, under the wrong build label.
	if allWindows {
		j = j.doubted()
	}
	return j.about(found.AMIs.Question, family)
}

func checkAMIVersion(found *evidence) judgement {
	cluster := found.request.KubernetesVersion()
	if cluster == nil {
		return notChecked("the Kubernetes version is not known")
	}
	return gradeNames(found, v1alpha1.ReasonAMIVersionSkew, "Select an AMI built for Kubernetes "+cluster.String(),
		func(name ami.Name) string {
			switch {
			case cluster.LessThan(name.Kubernetes):
				return fmt.Sprintf("has kubelet %s, which is newer than the cluster", name.Kubernetes)
			case !ami.WithinSkew(name.Kubernetes, cluster):
				return fmt.Sprintf("has kubelet %s, which is too old for the cluster", name.Kubernetes)
			default:
				return ""
			}
		}).about(found.AMIs.Question, cluster.String())
}
