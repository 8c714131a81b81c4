package nodeclass_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/test/awssim"
)

var _ = Describe("Checks of images", func() {
	var w *world
	BeforeEach(func() { w = newWorld() })

	DescribeTable("VolumeSize of a mapping",
		func(device, size string, want types.GomegaMatcher) {
			w.mount(device, size)
			Expect(w.status()).To(want)
		},
		Entry("equal to the snapshot", "/dev/xvda", "20Gi", pass("VolumeSize")),
		Entry("rounded up to it", "/dev/xvda", "21G", pass("VolumeSize")),
		Entry("20G, which is 19 GiB", "/dev/xvda", "20G", fail("VolumeSize", "VolumeTooSmall", `needs 20 GiB on "/dev/xvda", which has 19 GiB`)),
		Entry("named without /dev", "xvda", "10Gi", fail("VolumeSize", "VolumeTooSmall", "raise volumeSize")),
		Entry("on another device", "/dev/xvdb", "1Gi", pass("VolumeSize")),
	)

	It("holds the family's default volume against the snapshot, and Custom has none", func() {
		w.PutImage(awssim.Image{ID: "ami-0123abcd", Name: "large", Snapshots: []awssim.Snapshot{{DeviceName: "/dev/xvda", SizeGiB: 75}}})
		w.selectImage(v1alpha1.AMIFamilyAL2023, "ami-0123abcd")
		Expect(w.status()).To(fail("VolumeSize", "VolumeTooSmall", `ami-0123abcd ("large") needs 75 GiB on "/dev/xvda", which has 20 GiB`))
		w.selectImage(v1alpha1.AMIFamilyCustom, "ami-0123abcd")
		Expect(w.status()).To(pass("VolumeSize"))
	})

	It("only warns when an alias outgrows the default volume", func() {
		w.PutImage(awssim.Image{ID: "ami-0123abcd", Name: "large", Snapshots: []awssim.Snapshot{{DeviceName: "/dev/xvda", SizeGiB: 8}}})
		w.PutParameter(awssim.Parameter{Name: "/aws/service/bottlerocket/aws-k8s-1.34/x86_64/latest/image_id", Value: "ami-0123abcd"})
		w.class.AMISelectorTerms[0].Alias = new("bottlerocket@latest")
		Expect(w.status()).To(warn("VolumeSize", "VolumeTooSmall", "which has 4 GiB"))
	})

	It("only warns when just the GPU images do not fit", func() {
		w.publish("bottlerocket", "1.34", "v1.50.0")
		w.class.AMISelectorTerms[0].Alias = new("bottlerocket@latest")
		w.mount("/dev/xvda", "2Gi")
		Expect(w.status()).To(warn("VolumeSize", "VolumeTooSmall", `needs 4 GiB on "/dev/xvda", which has 2 GiB`))
	})

	It("keeps a failure while AWS is down, but not once the volume is edited", func() {
		ebs := w.mount("/dev/xvda", "10Gi")
		tooSmall := fail("VolumeSize", "VolumeTooSmall", "which has 10 GiB")
		Expect(w.status()).To(tooSmall)
		w.Inject(awssim.Fault{Kind: awssim.BadCredentials})
		Expect(w.status()).To(And(tooSmall, beSynced(metav1.ConditionFalse), HaveField("ClusterCIDR", "10.100.0.0/16")))
		ebs.VolumeSize = new("30Gi")
		Expect(w.status()).To(leaveUnchecked("VolumeSize", "ssm:GetParameters failed"))
	})

	DescribeTable("AMIFamily and AMIVersion on a 1.34 cluster",
		func(family v1alpha1.AMIFamily, built, kubernetes, release string, want types.GomegaMatcher) {
			w.selectImage(family, w.publish(built, kubernetes, release))
			Expect(w.status()).To(want)
		},
		func(family v1alpha1.AMIFamily, built, kubernetes, _ string, _ types.GomegaMatcher) string {
			return string(family) + " with an image of " + built + " for " + kubernetes
		},
		Entry(nil, v1alpha1.AMIFamilyAL2023, "al2023", "1.31", "v20260101", And(pass("AMIFamily"), pass("AMIVersion"))),
		Entry(nil, v1alpha1.AMIFamilyAL2023, "al2", "1.32", "v20250101",
			fail("AMIFamily", "AMIFamilyMismatch", "is built for AL2. Nodes get user data for AL2023")),
		Entry(nil, v1alpha1.AMIFamilyCustom, "bottlerocket", "1.34", "v1.50.0", pass("AMIVersion")),
		Entry(nil, v1alpha1.AMIFamilyWindows2022, "windows2019", "1.34", "2026.01.01", warn("AMIFamily", "AMIFamilyMismatch", "is built for Windows2019")),
		Entry(nil, v1alpha1.AMIFamilyAL2023, "al2023", "1.30", "v20260101",
			fail("AMIVersion", "AMIVersionSkew", "has kubelet 1.30, which is too old for the cluster. Select an AMI built for Kubernetes 1.34")),
		Entry(nil, v1alpha1.AMIFamilyCustom, "al2023", "1.35", "v20260101", fail("AMIVersion", "AMIVersionSkew", "newer than the cluster")),
	)

	It("does not trust a name that Amazon did not give", func() {
		w.PutImage(awssim.Image{ID: "ami-0123abcd", Name: "amazon-eks-node-1.24-v20230101"})
		w.selectImage(v1alpha1.AMIFamilyAL2023, "ami-0123abcd")
		const why = "no selected AMI is one of Amazon's EKS images"
		Expect(w.status()).To(And(leaveUnchecked("AMIFamily", why), leaveUnchecked("AMIVersion", why)))
	})

	It("keeps the newer release of a pinned alias while AWS is down, and drops it with the pin", func() {
		w.class.AMISelectorTerms[0].Alias = new("al2023@v20260101")
		Expect(w.status().NewerRelease).To(BeEmpty())
		w.publish("al2023", "1.34", "v20260301")
		Expect(w.status().NewerRelease).To(Equal("al2023@v20260301"))
		w.Inject(awssim.Fault{Kind: awssim.BadCredentials})
		Expect(w.status().NewerRelease).To(Equal("al2023@v20260301"))
		w.class.AMISelectorTerms[0].Alias = new("al2023@v20260301")
		Expect(w.status().NewerRelease).To(BeEmpty())
	})
})
