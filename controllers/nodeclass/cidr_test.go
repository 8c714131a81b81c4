package nodeclass_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/test/awssim"
)

var _ = Describe("The cluster CIDR", func() {
	BeforeEach(func() {
		putImages()
		putParameters(imageNames{p1: "amd64-standard", p6: "amd64-standard", p9: "amd64-standard", p13: "amd64-standard", p14: "amd64-standard"})
		aws.PutImage(awssim.Image{ID: "ami-12345", Name: "custom"})
		startManager()
	})

	It("V3 plays no part for other families", func() {
		aws.PutCluster(awssim.Cluster{Name: clusterName, Version: "1.32"})
		for _, s := range []spec{
			aliased("al2@latest"), aliased("bottlerocket@latest"), aliased("windows2019@latest"), aliased("windows2022@latest"),
			selecting(amiTerm{ID: new("ami-12345")}),
		} {
			Eventually(statusOf(launchClass(s))).Should(And(beReady(),
				HaveField("ClusterCIDR", ""), HaveField("Checks", Not(ContainElement(HaveField("Name", "ClusterCIDR"))))))
		}
		Expect(reconcileErrors()).To(BeEmpty())
	})

	It("V3 leaves another family ready though EKS may not be asked", func() {
		aws.Inject(awssim.Fault{Kind: awssim.Denied, Action: "DescribeCluster"})
		Eventually(statusOf(launchClass(aliased("bottlerocket@latest")))).Should(And(beReady(), have("Synced=True Synced")))
		Eventually(activeReconciles).Should(BeZero())
		Expect(reconcileErrors()).To(BeEmpty())
	})

	DescribeTable("is fetched once for AL2023",
		func(eks awssim.Cluster, want string) {
			eks.Name = clusterName
			aws.PutCluster(eks)
			for range 2 {
				Eventually(statusOf(launchClass(aliased("al2023@latest")))).Should(And(
					have("ValidationSucceeded=True DryRunDisabled"), HaveField("ClusterCIDR", want)))
				clock.Step(time.Hour)
			}
			Expect(aws.Calls("DescribeCluster")).To(Equal(1))
		},
		Entry("V4 IPv4", awssim.Cluster{Version: "1.32", ServiceIPv4CIDR: "10.100.0.0/16"}, "10.100.0.0/16"),
		Entry("V4 IPv4 beside IPv6", awssim.Cluster{Version: "1.32", ServiceIPv4CIDR: "10.100.0.0/16", ServiceIPv6CIDR: "2001:db8::/64"}, "10.100.0.0/16"),
		Entry("V5 IPv6", awssim.Cluster{Version: "1.30", ServiceIPv6CIDR: "2001:db8::/64"}, "2001:db8::/64"),
	)

	It("V4 fails AL2023 when the cluster has none", func() {
		aws.PutCluster(awssim.Cluster{Name: clusterName, Version: "1.32"})
		Eventually(statusOf(launchClass(aliased("al2023@latest")))).Should(
			have("ValidationSucceeded=False ClusterCIDRResolutionFailed", Equal("Failed to detect the cluster CIDR")))
	})

	It("V4 only retries on a server error", func() {
		heal := aws.Inject(awssim.Fault{Action: "DescribeCluster"})
		class := launchClass(aliased("al2023@latest"))
		Eventually(statusOf(class)).Should(And(beReady(), have("Synced=False AWSError")))
		heal()
		clock.Step(10 * time.Second)
		Eventually(statusOf(class)).Should(HaveField("ClusterCIDR", "10.100.0.0/16"))
	})
})
