package nodeclass_test

import (
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/ami"
	"github.com/nodegate/nodegate/test/awssim"
	"github.com/nodegate/nodegate/test/controlplane"
)

// metrics gathers every series, written as Prometheus would scrape it.
func metrics() (lines []string, err error) {
	families, err := registry.Gather()
	for _, family := range families {
		for _, series := range family.GetMetric() {
			var labels []string
			for _, label := range series.GetLabel() {
				labels = append(labels, fmt.Sprintf("%s=%q", label.GetName(), label.GetValue()))
			}
			value := series.GetGauge().GetValue() + series.GetCounter().GetValue()
			lines = append(lines, fmt.Sprintf("%s{%s} %.0f", family.GetName(), strings.Join(labels, ","), value))
		}
	}
	return lines, err
}

func karpenterAMIs(id string) []v1alpha1.AMI {
	return []v1alpha1.AMI{{ID: id, Requirements: ami.General.Requirements("amd64")}}
}

func launchNodes(class client.Object, pool string, count int, image string) {
	GinkgoHelper()
	running := client.RawPatch("application/merge-patch+json", fmt.Appendf(nil, `{"status":{"imageID":%q}}`, image))
	for i, object := range controlplane.NodePoolWithClaims(class.GetName(), pool, count) {
		Expect(cluster.Client.Create(ctx, object)).To(Succeed())
		if i > 0 {
			Expect(cluster.Client.Status().Patch(ctx, object, running)).To(Succeed())
		}
	}
}

var _ = Describe("AMI lifecycle", func() {
	const day = 24 * time.Hour
	BeforeEach(func() { startManager() })

	It("gives notice 30 days before a deprecation, in status, an Event and metrics", func() {
		deprecates := epoch.Add(31 * day)
		aws.PutImage(awssim.Image{ID: "ami-0123abcd", Name: "golden", Created: epoch.Add(-day), Deprecates: deprecates})
		class := launchClass(selecting(amiTerm{ID: new("ami-0123abcd")}))
		Eventually(statusOf(class)).Should(And(have("AMIsDeprecated=False NotDeprecated"), HaveField("AMIs", ConsistOf(And(
			HaveField("CreationTime.Time", BeTemporally("==", epoch.Add(-day))), HaveField("DeprecationTime.Time", BeTemporally("==", deprecates)))))))
		labels := fmt.Sprintf(`{ami="ami-0123abcd",kind="LaunchClass",name=%q}`, class.Name)
		Expect(metrics()).To(ContainElements(
			fmt.Sprint("nodegate_ami_creation_timestamp_seconds", labels, " ", epoch.Add(-day).Unix()),
			fmt.Sprint("nodegate_ami_deprecation_timestamp_seconds", labels, " ", deprecates.Unix()),
			"nodegate_ami_deprecated"+labels+" 0"))

		clock.Step(day)
		const notice = `To be deprecated: ami-0123abcd ("golden") on 2026-04-02`
		Eventually(statusOf(class)).Should(And(beReady(), have("AMIsDeprecated=False DeprecationApproaching", Equal(notice))))
		Eventually(eventsOf(class)).Should(ContainElement("Warning DeprecationApproaching: " + notice))

		clock.Step(30 * day)
		Eventually(metrics).Should(ContainElements("nodegate_ami_deprecated"+labels+" 1",
			fmt.Sprintf(`nodegate_nodeclass_condition{kind="LaunchClass",name=%q,reason="Ready",status="True",type="Ready"} 1`, class.Name)))
	})

	It("names the newer release of a pinned alias, and keeps the pinned AMIs", func() {
		pinned := publish(al2023("v20260101"))
		class := launchClass(aliased("al2023@v20260101"))
		Eventually(statusOf(class)).Should(And(beReady(), HaveField("NewerRelease", "")))

		publish(al2023("v20260301"))
		clock.Step(time.Minute)
		Eventually(statusOf(class)).Should(And(HaveField("NewerRelease", "al2023@v20260301"), listAMIs(ContainElement(pinned[0].ID+std("amd64")))))
		Eventually(eventsOf(class)).Should(ContainElement("Normal NewerRelease: The pinned alias has a newer release: al2023@v20260301"))
		Expect(metrics()).To(ContainElement(fmt.Sprintf(`nodegate_ami_newer_release{kind="LaunchClass",name=%q,release="al2023@v20260301"} 1`, class.Name)))
	})

	It("announces that a floating selector has moved, and how many nodes will follow", func() {
		golden := tags{"image": "golden"}
		aws.PutImage(awssim.Image{ID: "ami-0000aaaa", Name: "march", Tags: golden})
		class := ec2NodeClass(selecting(amiTerm{Tags: golden}))
		class.Status.AMIs = karpenterAMIs("ami-0000aaaa")
		Expect(cluster.Client.Status().Update(ctx, class)).To(Succeed())
		launchNodes(class, "web", 2, "ami-0000aaaa")
		launchNodes(class, "batch", 1, "ami-0000aaaa")
		Eventually(func() int {
			counted, _ := nodes.Of(class.Name)
			return counted.Leaving(karpenterAMIs("ami-0000bbbb")).Nodes
		}).Should(Equal(3))
		Eventually(reportOf(class)).Should(HaveField("Status.KarpenterAMIs", ConsistOf("ami-0000aaaa")))

		aws.PutImage(awssim.Image{ID: "ami-0000bbbb", Name: "april", Tags: golden, Created: epoch.Add(time.Minute)})
		clock.Step(time.Minute)
		Eventually(eventsOf(class)).Should(ContainElement(
			`Normal AMIsChanged: The AMI selector has moved, and 3 nodes in 2 NodePools will follow once Karpenter notices. New: ami-0000bbbb ("april")`))
		labels := fmt.Sprintf(`{kind="EC2NodeClass",name=%q}`, class.Name)
		Expect(metrics()).To(ContainElements("nodegate_ami_changes_total"+labels+" 1", "nodegate_ami_outdated_nodes"+labels+" 3"))

		By("not taking an edit for a move")
		edit(class, func() { class.Spec.AMISelectorTerms = []amiTerm{{ID: new("ami-0000aaaa")}} })
		Eventually(statusOf(class)).Should(listAMIs(ConsistOf("ami-0000aaaa" + arch("amd64"))))
		Consistently(metrics, 300*time.Millisecond).Should(ContainElement("nodegate_ami_changes_total" + labels + " 1"))
	})

	It("announces a check's warning", func() {
		publish(al2023("v20260101"))
		full := account.Subnets[0]
		full.FreeAddresses = 0
		aws.PutSubnet(full)
		Eventually(eventsOf(launchClass(aliased("al2023@latest")))).Should(ConsistOf(
			"Warning SubnetsExhausted: " + full.ID + " has no free IP addresses. Free some addresses or select more subnets"))
	})
})
