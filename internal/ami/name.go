package ami

import (
	"regexp"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

// Name is what AWS writes into the name of an EKS image. Anyone can give an
// image such a name, so trust it only when the image's owner is amazon.
type Name struct {
	Family v1alpha1.AMIFamily
	// Kubernetes is the major.minor of the image's kubelet.
	Kubernetes *version.Version
	// Release is v20250505, v1.42.0 or, for Windows, 2026.04.18.
	Release string
}

// maxNameLength is EC2's limit.
const maxNameLength = 128

// Each pattern captures the Kubernetes version, then the release.
var namePatterns = sync.OnceValue(func() map[v1alpha1.AMIFamily]*regexp.Regexp {
	const kubernetes = `(1\.(?:0|[1-9]\d{0,2}))`
	windows := regexp.MustCompile(`^Windows_Server-\d{4}-English-(?:Core|Full)-EKS_Optimized-` + kubernetes + `-(\d{4}\.\d\d\.\d\d)$`)
	return map[v1alpha1.AMIFamily]*regexp.Regexp{
		v1alpha1.AMIFamilyAL2:    regexp.MustCompile(`^amazon-eks-(?:arm64-|gpu-)?node-` + kubernetes + `-(v\d{8})$`),
		v1alpha1.AMIFamilyAL2023: regexp.MustCompile(`^amazon-eks-node-al2023-(?:x86_64|arm64)(?:-[a-z0-9]+)+-` + kubernetes + `-(v\d{8})$`),
		v1alpha1.AMIFamilyBottlerocket: regexp.MustCompile(
			`^bottlerocket-aws-k8s-` + kubernetes + `(?:-[a-z0-9]+)*-(?:x86_64|aarch64)-(v\d+\.\d+\.\d+)-[0-9a-f]{8}$`),
		v1alpha1.AMIFamilyWindows2019: windows,
		v1alpha1.AMIFamilyWindows2022: windows,
		v1alpha1.AMIFamilyWindows2025: windows,
	}
})

// ParseName reads the name of an EKS image. False means "unknown", never "mismatch".
func ParseName(text string) (Name, bool) {
	family := FamilyOfName(text)
	if family == "" || len(text) > maxNameLength {
		return Name{}, false
	}
	match := namePatterns()[family].FindStringSubmatch(text)
	if match == nil {
		return Name{}, false
	}
	kubernetes, err := version.ParseMajorMinor(match[1])
	if err != nil {
		return Name{}, false
	}
	return Name{Family: family, Kubernetes: kubernetes, Release: match[2]}, true
}

// No prefix here begins another, which is why AL2's includes the version's first digit.
var namePrefixes = []struct {
	prefix string
	family v1alpha1.AMIFamily
}{
	{"amazon-eks-node-al2023-", v1alpha1.AMIFamilyAL2023},
	{"amazon-eks-node-1.", v1alpha1.AMIFamilyAL2},
	{"amazon-eks-arm64-node-", v1alpha1.AMIFamilyAL2},
	{"amazon-eks-gpu-node-", v1alpha1.AMIFamilyAL2},
	{"bottlerocket-", v1alpha1.AMIFamilyBottlerocket},
	{"Windows_Server-2019-", v1alpha1.AMIFamilyWindows2019},
	{"Windows_Server-2022-", v1alpha1.AMIFamilyWindows2022},
	{"Windows_Server-2025-", v1alpha1.AMIFamilyWindows2025},
}

// FamilyOfName is the family that the start of an image name belongs to, or "".
// It also reads a pattern, as long as the first wildcard comes after that start.
func FamilyOfName(text string) v1alpha1.AMIFamily {
	for _, known := range namePrefixes {
		if strings.HasPrefix(text, known.prefix) {
			return known.family
		}
	}
	return ""
}
