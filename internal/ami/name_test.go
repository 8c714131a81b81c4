package ami_test

import (
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/internal/ami"
)

var _ = DescribeTable("ParseName",
	func(text, want string) {
		name, ok := ami.ParseName(text)
		got := "unknown"
		if ok {
			got = string(name.Family) + " " + name.Kubernetes.String() + " " + name.Release
		}
		Expect(got).To(Equal(want))
	},
	EntryDescription("%q is %s"),
	Entry(nil, "amazon-eks-node-al2023-x86_64-standard-1.33-v20250505", "AL2023 1.33 v20250505"),
	Entry(nil, "amazon-eks-node-al2023-arm64-nvidia-1.34-v20251002", "AL2023 1.34 v20251002"),
	Entry(nil, "amazon-eks-node-al2023-x86_64-nvidia-560-1.30-v20241011", "AL2023 1.30 v20241011"),
	Entry(nil, "amazon-eks-node-1.30-v20240807", "AL2 1.30 v20240807"),
	Entry(nil, "amazon-eks-arm64-node-1.29-v20240807", "AL2 1.29 v20240807"),
	Entry(nil, "amazon-eks-gpu-node-1.32-v20250505", "AL2 1.32 v20250505"),
	Entry(nil, "bottlerocket-aws-k8s-1.33-aarch64-v1.42.0-5ed15786", "Bottlerocket 1.33 v1.42.0"),
	Entry(nil, "bottlerocket-aws-k8s-1.31-nvidia-fips-x86_64-v1.30.0-5ed15786", "Bottlerocket 1.31 v1.30.0"),
	Entry(nil, "Windows_Server-2019-English-Full-EKS_Optimized-1.32-2025.06.14", "Windows2019 1.32 2025.06.14"),
	Entry(nil, "Windows_Server-2025-English-Core-EKS_Optimized-1.35-2026.04.18", "Windows2025 1.35 2026.04.18"),
	Entry(nil, "Windows_Server-2028-English-Core-EKS_Optimized-1.44-2029.04.18", "unknown"),
	Entry(nil, "Windows_Server-2022-English-Full-Base-2025.06.14", "unknown"),
	Entry(nil, "bottlerocket-aws-ecs-2-x86_64-v1.42.0-5ed15786", "unknown"),
	Entry(nil, "amazon-eks-node-1.30-v20240807-hardened", "unknown"),
	Entry(nil, "amazon-eks-node-1.30-*", "unknown"),
	Entry(nil, "", "unknown"),
)

var _ = DescribeTable("FamilyOfName",
	func(pattern, want string) {
		Expect(ami.FamilyOfName(pattern)).To(BeEquivalentTo(want))
	},
	EntryDescription("%q belongs to %q"),
	Entry(nil, "amazon-eks-node-al2023-*", "AL2023"),
	Entry(nil, "amazon-eks-node-1.3?-*", "AL2"),
	Entry(nil, "amazon-eks-node-*", ""),
	Entry(nil, "bottlerocket-*", "Bottlerocket"),
	Entry(nil, "Windows_Server-2022-*", "Windows2022"),
	Entry(nil, "Windows_Server-20*", ""),
	Entry(nil, "our-bottlerocket-build", ""),
)

func FuzzParseName(f *testing.F) {
	f.Add("amazon-eks-node-al2023-x86_64-nvidia-560-1.30-v20241011")
	f.Add("amazon-eks-gpu-node-1.32-v20250505")
	f.Add("bottlerocket-aws-k8s-1.33-nvidia-aarch64-v1.42.0-5ed15786")
	f.Add("Windows_Server-2022-English-Core-EKS_Optimized-1.34-2026.04.18")
	f.Fuzz(func(t *testing.T, text string) {
		name, ok := ami.ParseName(text)
		if ok && (!strings.Contains(text, "-"+name.Kubernetes.String()+"-") || !strings.Contains(text, "-"+name.Release)) {
			t.Errorf("%q does not hold Kubernetes %s and release %s", text, name.Kubernetes, name.Release)
		}
	})
}
