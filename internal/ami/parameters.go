package ami

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

// Parameter is a public SSM parameter that holds the id of one of an alias's images.
type Parameter struct {
	Name string
	// Variants are what the image serves. Its architecture is read from the image itself.
	Variants []Variant
}

// Parameters lists where AWS publishes the alias's images, the standard x86 one first.
// It is empty for an unknown family, and for a pinned Windows release, which has no parameter.
func (a Alias) Parameters(kubernetes *version.Version) []Parameter {
	k := fmt.Sprintf("%d.%d", kubernetes.Major(), kubernetes.Minor())
	switch a.Family {
	case v1alpha1.AMIFamilyAL2023:
		return []Parameter{
			a.al2023(k, "x86_64", "standard", Standard),
			a.al2023(k, "x86_64", "nvidia", NVIDIA),
			a.al2023(k, "x86_64", "neuron", Neuron),
			a.al2023(k, "arm64", "standard", Standard),
			a.al2023(k, "arm64", "nvidia", NVIDIA),
		}
	case v1alpha1.AMIFamilyAL2:
		return []Parameter{a.al2(k, "", Standard), a.al2(k, "-gpu", NVIDIA, Neuron), a.al2(k, "-arm64", Standard)}
	case v1alpha1.AMIFamilyBottlerocket:
		return []Parameter{
			a.bottlerocket(k, "x86_64", Standard, Neuron),
			a.bottlerocket(k, "arm64", Standard),
			a.bottlerocket(k+"-nvidia", "x86_64", NVIDIA),
			a.bottlerocket(k+"-nvidia", "arm64", NVIDIA),
		}
	case v1alpha1.AMIFamilyWindows2019:
		return a.windows(k, Windows2019)
	case v1alpha1.AMIFamilyWindows2022:
		return a.windows(k, Windows2022)
	case v1alpha1.AMIFamilyWindows2025:
		return a.windows(k, Windows2025)
	default:
		return nil
	}
}

func (a Alias) al2023(k, arch, flavour string, variant Variant) Parameter {
	return a.amazonLinux(k, "amazon-linux-2023/"+arch+"/"+flavour, "amazon-eks-node-al2023-"+arch+"-"+flavour, variant)
}

func (a Alias) al2(k, flavour string, variants ...Variant) Parameter {
	return a.amazonLinux(k, "amazon-linux-2"+flavour, "amazon-eks"+flavour+"-node", variants...)
}

func (a Alias) amazonLinux(k, folder, imagePrefix string, variants ...Variant) Parameter {
	release := "recommended"
	if a.Version != Latest {
		release = imagePrefix + "-" + k + "-" + a.Version
	}
	return Parameter{"/aws/service/eks/optimized-ami/" + k + "/" + folder + "/" + release + "/image_id", variants}
}

func (a Alias) bottlerocket(flavour, arch string, variants ...Variant) Parameter {
	release := strings.TrimLeft(a.Version, "v")
	return Parameter{"/aws/service/bottlerocket/aws-k8s-" + flavour + "/" + arch + "/" + release + "/image_id", variants}
}

func (a Alias) windows(k string, variant Variant) []Parameter {
	if a.Version != Latest {
		return nil
	}
	year := strings.TrimPrefix(string(a.Family), "Windows")
	name := "/aws/service/ami-windows-latest/Windows_Server-" + year + "-English-Core-EKS_Optimized-" + k + "/image_id"
	return []Parameter{{name, []Variant{variant}}}
}
