package ami

import (
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"
)

// Kubelets before this one may trail the API server by two minor versions; later ones by three.
var firstWithWideSkew = version.MajorMinor(1, 25)

// AmazonName reads the image's name, if Amazon gave it.
func (i Image) AmazonName() (Name, bool) {
	if i.OwnerAlias != "amazon" {
		return Name{}, false
	}
	return ParseName(i.Name)
}

// WithinSkew reports whether Kubernetes supports a kubelet on a cluster of the given version.
func WithinSkew(kubelet, cluster *version.Version) bool {
	behind := 3
	if kubelet.LessThan(firstWithWideSkew) {
		behind = 2
	}
	return !cluster.LessThan(kubelet) && !kubelet.OffsetMinor(behind).LessThan(cluster)
}

// NewerRelease finds, among the images of the family's latest alias, a release after the pinned one.
// Variants are published one by one, so of several such releases it gives the oldest.
func (a Alias) NewerRelease(latest []Choice) (release string, found bool) {
	pinned := releaseNumbers(a.Version)
	for _, choice := range latest {
		name, known := ParseName(choice.Name)
		numbers := releaseNumbers(name.Release)
		if known && pinned != nil && slices.Compare(numbers, pinned) > 0 && (!found || slices.Compare(numbers, releaseNumbers(release)) < 0) {
			release, found = name.Release, true
		}
	}
	return release, found
}

// releaseNumbers reads v20250505 or v1.42.0. It is nil for anything else.
func releaseNumbers(release string) (numbers []int) {
	for part := range strings.SplitSeq(strings.TrimPrefix(release, "v"), ".") {
		number, err := strconv.Atoi(part)
		if err != nil {
			return nil
		}
		numbers = append(numbers, number)
	}
	return numbers
}
