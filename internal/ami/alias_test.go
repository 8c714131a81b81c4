package ami_test

import (
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/ami"
)

var _ = DescribeTable("ParseAlias",
	func(text string, want ami.Alias) { Expect(ami.ParseAlias(text)).To(Equal(want)) },
	Entry("a pinned release", "al2023@v20240807", ami.Alias{Name: "al2023", Family: v1alpha1.AMIFamilyAL2023, Version: "v20240807"}),
	Entry("no version", "bottlerocket", ami.Alias{Name: "bottlerocket", Family: v1alpha1.AMIFamilyBottlerocket}),
	Entry("upper case, which Karpenter refuses", "AL2023@latest", ami.Alias{Name: "AL2023", Version: "latest"}),
	Entry("Custom, which has no alias", "custom@latest", ami.Alias{Name: "custom", Version: "latest"}),
	Entry("a second @", "al2@a@b", ami.Alias{Name: "al2", Family: v1alpha1.AMIFamilyAL2, Version: "a@b"}),
)

var _ = DescribeTable("PublishedFor",
	func(family, kubernetes string, want bool) {
		Expect(ami.PublishedFor(v1alpha1.AMIFamily(family), version.MustParseMajorMinor(kubernetes))).To(Equal(want))
	},
	EntryDescription("%s on %s: %t"),
	Entry(nil, "AL2", "1.32", true),
	Entry(nil, "AL2", "1.33", false),
	Entry(nil, "Windows2025", "1.34", false),
	Entry(nil, "Windows2025", "1.35", true),
	Entry(nil, "AL2023", "1.40", true),
)

var _ = DescribeTable("Parameters",
	func(alias string, want ...string) {
		var names []string
		for _, parameter := range ami.ParseAlias(alias).Parameters(version.MustParseGeneric("1.35.2")) {
			names = append(names, strings.NewReplacer("/aws/service/eks/optimized-ami/1.35", "E", "/aws/service", "").Replace(parameter.Name))
		}
		Expect(names).To(HaveExactElements(want))
	},
	Entry("P1-P5 pinned", "al2023@v20240807",
		"E/amazon-linux-2023/x86_64/standard/amazon-eks-node-al2023-x86_64-standard-1.35-v20240807/image_id",
		"E/amazon-linux-2023/x86_64/nvidia/amazon-eks-node-al2023-x86_64-nvidia-1.35-v20240807/image_id",
		"E/amazon-linux-2023/x86_64/neuron/amazon-eks-node-al2023-x86_64-neuron-1.35-v20240807/image_id",
		"E/amazon-linux-2023/arm64/standard/amazon-eks-node-al2023-arm64-standard-1.35-v20240807/image_id",
		"E/amazon-linux-2023/arm64/nvidia/amazon-eks-node-al2023-arm64-nvidia-1.35-v20240807/image_id"),
	Entry("P6-P8 pinned", "al2@v20240807",
		"E/amazon-linux-2/amazon-eks-node-1.35-v20240807/image_id",
		"E/amazon-linux-2-gpu/amazon-eks-gpu-node-1.35-v20240807/image_id",
		"E/amazon-linux-2-arm64/amazon-eks-arm64-node-1.35-v20240807/image_id"),
	Entry("P9-P12 pinned, without the v", "bottlerocket@v1.42.0",
		"/bottlerocket/aws-k8s-1.35/x86_64/1.42.0/image_id", "/bottlerocket/aws-k8s-1.35/arm64/1.42.0/image_id",
		"/bottlerocket/aws-k8s-1.35-nvidia/x86_64/1.42.0/image_id", "/bottlerocket/aws-k8s-1.35-nvidia/arm64/1.42.0/image_id"),
	Entry("P15", "windows2025@latest", "/ami-windows-latest/Windows_Server-2025-English-Core-EKS_Optimized-1.35/image_id"),
	Entry("none for pinned Windows", "windows2022@2026.04.18"),
	Entry("none for an unknown family", "ubuntu@latest"),
)

func FuzzParseAlias(f *testing.F) {
	f.Add("al2023@latest")
	f.Add("bottlerocket@@v1")
	f.Fuzz(func(t *testing.T, text string) {
		alias := ami.ParseAlias(text)
		if text != alias.Name && text != alias.Name+"@"+alias.Version {
			t.Errorf("%q was split into %q and %q", text, alias.Name, alias.Version)
		}
		if alias.Family != "" && alias.Name != strings.ToLower(string(alias.Family)) {
			t.Errorf("%q was taken for %s", text, alias.Family)
		}
	})
}
