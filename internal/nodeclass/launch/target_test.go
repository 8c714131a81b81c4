package launch

import (
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/ami"
	"github.com/nodegate/nodegate/internal/cloud"
	"github.com/nodegate/nodegate/internal/karpenter"
)

func TestLaunch(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Launch check")
}

var _ = Describe("choose", func() {
	x86, arm := []string{"i386", "x86_64"}, []string{"arm64"}
	types := []cloud.InstanceType{
		{Name: "mac2.metal", Architectures: []string{"arm64_mac"}, VCPUs: 1},
		{Name: "t3.nano", Architectures: x86, VCPUs: 1},
		{Name: "m5.large", Architectures: x86, VCPUs: 2},
		{Name: "c7gn.xlarge", Architectures: arm, VCPUs: 4},
		{Name: "g5.xlarge", Architectures: x86, VCPUs: 4, GPUs: 1, GPUManufacturer: "NVIDIA"},
		{Name: "inf2.xlarge", Architectures: x86, VCPUs: 4, Accelerators: 1},
	}
	images := []v1alpha1.AMI{
		{ID: "gpu-arm", Requirements: ami.NVIDIA.Requirements("arm64")},
		{ID: "gpu", Requirements: ami.NVIDIA.Requirements("amd64")},
		{ID: "arm", Requirements: ami.Standard.Requirements("arm64")},
		{ID: "x86", Requirements: ami.Standard.Requirements("amd64")},
	}

	DescribeTable("for a pool",
		func(requirement string, want target) {
			words := strings.Fields(requirement)
			var pool karpenter.NodePool
			pool.Spec.Template.Spec.Requirements = []corev1.NodeSelectorRequirement{
				{Key: instance + words[0], Operator: corev1.NodeSelectorOperator(words[1]), Values: words[2:]},
			}
			Expect(choose(types, []karpenter.NodePool{pool}, images)).To(Equal(want))
		},
		EntryDescription("%s gives %v"),
		Entry(nil, "network-bandwidth Gt 100", target{instanceType: "m5.large", image: "x86"}),
		Entry(nil, "generation Gt 5", target{instanceType: "c7gn.xlarge", image: "arm"}),
		Entry(nil, "cpu Gte 4", target{instanceType: "c7gn.xlarge", image: "arm"}),
		Entry(nil, "cpu Lte 1", target{instanceType: "t3.nano", image: "x86"}),
		Entry(nil, "category NotIn m t c", target{instanceType: "g5.xlarge", image: "gpu"}),
		Entry(nil, "gpu-manufacturer In nvidia", target{instanceType: "g5.xlarge", image: "gpu"}),
		Entry("no image fits what it allows", "family In inf2", target{instanceType: "m5.large", image: "x86"}),
		Entry(nil, "tenancy In dedicated", target{instanceType: "m5.large", image: "x86", dedicated: true}),
	)

	It("takes a pool's labels for requirements, as Karpenter does", func() {
		var pool karpenter.NodePool
		pool.Spec.Template.Metadata.Labels = map[string]string{corev1.LabelArchStable: "arm64", "team": "a"}
		Expect(choose(types, []karpenter.NodePool{pool}, images)).To(Equal(target{instanceType: "c7gn.xlarge", image: "arm"}))
	})

	It("matches the architecture when there are only GPU images", func() {
		Expect(choose(nil, nil, images[:2])).To(Equal(target{instanceType: "m6g.large", image: "gpu-arm"}))
	})
})
