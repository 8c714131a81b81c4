package nodeclass_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/internal/karpenter"
	"github.com/nodegate/nodegate/test/awssim"
)

func nodePool(name string, class client.Object, instanceTypes ...string) {
	GinkgoHelper()
	pool := &karpenter.NodePool{}
	pool.Name, pool.Spec.Template.Spec = name, karpenter.NodeClaimTemplateSpec{
		NodeClassRef: karpenter.NodeClassReference{Group: "karpenter.k8s.aws", Kind: "EC2NodeClass", Name: class.GetName()},
		Requirements: []corev1.NodeSelectorRequirement{{Key: corev1.LabelInstanceTypeStable, Operator: corev1.NodeSelectorOpIn, Values: instanceTypes}},
	}
	Expect(cluster.Client.Create(ctx, pool)).To(Succeed())
}

// lastSent reads a parameter of the latest request for an action.
func lastSent(action, parameter string) (value string) {
	for _, request := range aws.Requests(action) {
		value = request.Params.Get(parameter)
	}
	return value
}

var _ = Describe("The launch check's request", func() {
	BeforeEach(func() {
		aws.PutImage(
			awssim.Image{ID: "ami-amd64", Name: "amd64", Created: epoch},
			awssim.Image{ID: "ami-arm64", Name: "arm64", Created: epoch.Add(time.Minute), Architecture: "arm64"},
			awssim.Image{ID: "ami-amd64-nvidia", Name: "amd64-nvidia", Created: epoch.Add(2 * time.Minute)},
		)
		putParameters(imageNames{p1: "amd64", p2: "amd64-nvidia", p4: "arm64"})
		startManager(withLaunchCheck)
	})

	DescribeTable("names a type and an image",
		func(absent string, allowed []string, instanceType, image string) {
			aws.RemoveParameter(absent)
			class := ec2NodeClass(aliased("al2023@latest"))
			Eventually(statusOf(class)).Should(have(validated))
			if allowed != nil {
				nodePool("pool", class, allowed...)
			}
			Eventually(lastSent).WithArguments("RunInstances", "InstanceType").Should(Equal(instanceType))
			Expect(lastSent("CreateLaunchTemplate", "LaunchTemplateData.ImageId")).To(Equal(image))
		},
		Entry("V11 no NodePool, x86 only", p4, nil, "m5.large", "ami-amd64"),
		Entry("V12 no NodePool, the standard image is arm64", p1, nil, "m6g.large", "ami-arm64"),
		Entry("V13 a type without a GPU goes first", p5, []string{"c6g.large", "g4dn.8xlarge"}, "c6g.large", "ami-arm64"),
		Entry("V14 only a GPU type is allowed", p5, []string{"g4dn.8xlarge"}, "g4dn.8xlarge", "ami-amd64-nvidia"),
	)

	It("is a dry run with the class's tags and Karpenter's, and without user data", func() {
		s := aliased("al2023@latest")
		s.Tags, s.UserData = tags{"team": "payments"}, new("#!/bin/bash\necho hunter2\n")
		class := launchClass(s)
		Eventually(statusOf(class)).Should(have(validated))
		Expect(dryRuns()).To(HaveLen(3))
		for _, request := range dryRuns() {
			Expect(request.Params).To(And(HaveKeyWithValue("DryRun", ConsistOf("true")), Not(HaveKey(ContainSubstring("UserData")))))
			for _, text := range []string{"payments", "kubernetes.io/cluster/prod", "eks:eks-cluster-name", "karpenter.sh/nodepool", class.Name} {
				Expect(request.Mentions(text)).To(BeTrue(), "%s lacks %s", request.Action, text)
			}
		}
	})
})
