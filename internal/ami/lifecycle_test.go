package ami_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/nodegate/nodegate/internal/ami"
)

var _ = DescribeTable("WithinSkew",
	func(kubelet, cluster string, want bool) {
		Expect(ami.WithinSkew(version.MustParseMajorMinor(kubelet), version.MustParseMajorMinor(cluster))).To(Equal(want))
	},
	EntryDescription("kubelet %s on %s: %t"),
	Entry(nil, "1.34", "1.34", true),
	Entry(nil, "1.35", "1.34", false),
	Entry(nil, "1.25", "1.28", true),
	Entry(nil, "1.25", "1.29", false),
	Entry(nil, "1.24", "1.27", false),
)

func bottlerocket(releases ...string) (choices []ami.Choice) {
	for _, release := range releases {
		choices = append(choices, ami.Choice{Image: ami.Image{Name: "bottlerocket-aws-k8s-1.34-x86_64-" + release + "-5ed15786"}})
	}
	return choices
}

var _ = DescribeTable("NewerRelease",
	func(pinned, want string, latest ...string) {
		release, found := ami.ParseAlias("bottlerocket@" + pinned).NewerRelease(bottlerocket(latest...))
		Expect(release).To(Equal(want))
		Expect(found).To(Equal(want != ""))
	},
	Entry("compares numbers, not text", "v1.9.0", "v1.10.0", "v1.10.0"),
	Entry("takes a pin without its v", "1.10.0", "", "v1.10.0"),
	Entry("is silent when latest was rolled back", "v1.11.0", "", "v1.10.0"),
	Entry("gives the release that every variant has", "v1.9.0", "v1.10.0", "v1.11.0", "v1.10.0"),
	Entry("is silent on a name that it cannot read", "v1.9.0", "", "nightly"),
)

func FuzzNewerRelease(f *testing.F) {
	f.Add("v1.9.0", "v1.10.0")
	f.Add("v..", "v99999999999999999999.0.0")
	f.Fuzz(func(t *testing.T, a, b string) {
		_, forward := ami.Alias{Version: a}.NewerRelease(bottlerocket(b))
		_, backward := ami.Alias{Version: b}.NewerRelease(bottlerocket(a))
		if forward && backward {
			t.Errorf("%q and %q are each newer than the other", a, b)
		}
	})
}
