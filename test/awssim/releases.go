package awssim

import (
	"fmt"
	"strings"
	"time"
)

// Release is one version of a family of EKS-optimized images.
type Release struct {
	// Family is al2, al2023, bottlerocket, windows2019, windows2022 or windows2025.
	Family string
	// KubernetesVersion is major.minor.
	KubernetesVersion string
	// Version is written as in an alias, "v20250915" or "v1.42.0". For Windows it is a date, "2026.04.18".
	Version string
	// Created and Deprecates are those of each image.
	Created, Deprecates time.Time
}

// ReleaseImage is one variant of a Release, with the parameters that hold its id.
type ReleaseImage struct {
	Image
	LatestParameter string
	// PinnedParameter is empty for Windows, which has none.
	PinnedParameter string
}

// PublishRelease adds a release's images under Amazon's names, and the public
// parameters that hold their ids. The release published last is the latest.
// The standard x86_64 variant comes first in the result.
func (s *Server) PublishRelease(release Release) ([]ReleaseImage, error) {
	if release.KubernetesVersion == "" || release.Version == "" {
		return nil, fmt.Errorf("a release of %q needs a Version and a KubernetesVersion", release.Family)
	}
	var variants []ReleaseImage
	switch release.Family {
	case "al2023":
		variants = release.al2023()
	case "al2":
		variants = release.al2()
	case "bottlerocket":
		variants = release.bottlerocket()
	case "windows2019", "windows2022", "windows2025":
		variants = release.windows()
	default:
		return nil, fmt.Errorf("there is no image family %q", release.Family)
	}
	now := s.now()
	for i := range variants {
		v := &variants[i]
		v.OwnerAlias, v.Created, v.Deprecates = amazonAlias, release.Created, release.Deprecates
		v.Image = v.withDefaults(now)
		s.PutImage(v.Image)
		s.PutParameter(Parameter{Name: v.LatestParameter, Value: v.ID})
		if v.PinnedParameter != "" {
			s.PutParameter(Parameter{Name: v.PinnedParameter, Value: v.ID})
		}
	}
	return variants, nil
}

func (r Release) al2023() []ReleaseImage {
	variant := func(architecture, flavour string) ReleaseImage {
		return r.amazonLinux("amazon-linux-2023/"+architecture+"/"+flavour, "amazon-eks-node-al2023-"+architecture+"-"+flavour, architecture)
	}
	return []ReleaseImage{
		variant("x86_64", "standard"), variant("x86_64", "nvidia"), variant("x86_64", "neuron"),
		variant("arm64", "standard"), variant("arm64", "nvidia"),
	}
}

func (r Release) al2() []ReleaseImage {
	return []ReleaseImage{
		r.amazonLinux("amazon-linux-2", "amazon-eks-node", "x86_64"),
		r.amazonLinux("amazon-linux-2-gpu", "amazon-eks-gpu-node", "x86_64"),
		r.amazonLinux("amazon-linux-2-arm64", "amazon-eks-arm64-node", "arm64"),
	}
}

func (r Release) amazonLinux(folder, namePrefix, architecture string) ReleaseImage {
	name := namePrefix + "-" + r.KubernetesVersion + "-" + r.Version
	path := "/aws/service/eks/optimized-ami/" + r.KubernetesVersion + "/" + folder + "/"
	return ReleaseImage{
		Image:           Image{Name: name, Architecture: architecture},
		LatestParameter: path + "recommended/image_id",
		PinnedParameter: path + name + "/image_id",
	}
}

func (r Release) bottlerocket() []ReleaseImage {
	variant := func(flavour, architecture string, osGiB, dataGiB int) ReleaseImage {
		build := "aws-k8s-" + r.KubernetesVersion + flavour
		path := "/aws/service/bottlerocket/" + build + "/" + architecture + "/"
		return ReleaseImage{
			Image: Image{
				Name: fmt.Sprintf("bottlerocket-%s-%s-%s-%s",
					build, strings.Replace(architecture, "arm64", "aarch64", 1), r.Version, digest(r.Version)[:8]),
				Architecture: architecture,
				Snapshots:    []Snapshot{{"/dev/xvda", osGiB}, {"/dev/xvdb", dataGiB}},
			},
			LatestParameter: path + "latest/image_id",
			PinnedParameter: path + strings.TrimPrefix(r.Version, "v") + "/image_id",
		}
	}
	return []ReleaseImage{
		variant("", "x86_64", 2, 20), variant("", "arm64", 2, 20),
		variant("-nvidia", "x86_64", 4, 18), variant("-nvidia", "arm64", 4, 18),
	}
}

func (r Release) windows() []ReleaseImage {
	edition := "Windows_Server-" + strings.TrimPrefix(r.Family, "windows") + "-English-Core-EKS_Optimized-" + r.KubernetesVersion
	return []ReleaseImage{{
		Image: Image{
			Name: edition + "-" + r.Version, Platform: "windows",
			RootDeviceName: "/dev/sda1", Snapshots: []Snapshot{{"/dev/sda1", 50}},
		},
		LatestParameter: "/aws/service/ami-windows-latest/" + edition + "/image_id",
	}}
}
