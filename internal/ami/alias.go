// Package ami knows aliases, how images are chosen, and how they age. It does no I/O.
package ami

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

// Latest is the alias version that follows each new release.
const Latest = "latest"

// Families lists the families that an alias can name.
var Families = []v1alpha1.AMIFamily{
	v1alpha1.AMIFamilyAL2, v1alpha1.AMIFamilyAL2023, v1alpha1.AMIFamilyBottlerocket,
	v1alpha1.AMIFamilyWindows2019, v1alpha1.AMIFamilyWindows2022, v1alpha1.AMIFamilyWindows2025,
}

var (
	firstWithoutAL2      = version.MajorMinor(1, 33)
	firstWithWindows2025 = version.MajorMinor(1, 35)
)

// Alias is family@version, split but not judged.
type Alias struct {
	// Name is the text before the first @.
	Name string
	// Family is empty when Name is not one that nodegate knows.
	Family  v1alpha1.AMIFamily
	Version string
}

// ParseAlias splits an alias at its first @.
func ParseAlias(text string) Alias {
	name, release, _ := strings.Cut(text, "@")
	alias := Alias{Name: name, Version: release}
	for _, family := range Families {
		if strings.EqualFold(name, string(family)) && name == strings.ToLower(name) {
			alias.Family = family
		}
	}
	return alias
}

// AliasOf returns the spec's first alias.
func AliasOf(spec *v1alpha1.NodeClassSpec) (Alias, bool) {
	for _, term := range spec.AMISelectorTerms {
		if term.Alias != nil {
			return ParseAlias(*term.Alias), true
		}
	}
	return Alias{}, false
}

// FamilyOf is the family that bootstraps the spec's nodes, or "" if the spec does not say.
func FamilyOf(spec *v1alpha1.NodeClassSpec) v1alpha1.AMIFamily {
	if spec.AMIFamily != nil {
		return *spec.AMIFamily
	}
	alias, _ := AliasOf(spec)
	return alias.Family
}

// IsWindows also holds for Windows releases newer than nodegate.
func IsWindows(family v1alpha1.AMIFamily) bool {
	return strings.HasPrefix(string(family), "Windows")
}

// PublishedFor reports whether AWS builds the family's images for a Kubernetes version.
func PublishedFor(family v1alpha1.AMIFamily, kubernetes *version.Version) bool {
	switch family {
	case v1alpha1.AMIFamilyAL2:
		return kubernetes.LessThan(firstWithoutAL2)
	case v1alpha1.AMIFamilyWindows2025:
		return kubernetes.AtLeast(firstWithWindows2025)
	default:
		return true
	}
}
