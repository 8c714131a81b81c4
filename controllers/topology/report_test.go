package topology_test

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

func machineIs(name, upToDate, available string, since time.Time) {
	GinkgoHelper()
	const condition = `{type: %s, status: %q, reason: Test, message: "", lastTransitionTime: %q}`
	at := since.UTC().Format(time.RFC3339)
	patch("machine/"+name, fmt.Sprintf("status: {conditions: ["+condition+", "+condition+"]}", "UpToDate", upToDate, at, "Available", available, at),
		"--subresource=status")
}

var _ = Describe("a TopologyReport", Ordered, func() {
	BeforeAll(func() { startManager("--rollout-stall-after=1h") })
	BeforeEach(createShop)

	It("reports a tampered label until it is mended", func() {
		Expect(kubectl("get", "topologyreports")).To(MatchRegexp(`shop +True +5/5 +0`))
		kubectl("label", "genericinfrastructuremachine/shop-web-1", "from=hand", "--overwrite")
		Eventually(topologyReport).Should(And(
			hasCondition("MetadataInSync", "False", "MetadataDrift", `"GenericInfrastructureMachine/shop-web-1" has another value for "from" in metadata.labels`),
			HaveField("Differences", ConsistOf(v1alpha1.Difference{
				Kind: "GenericInfrastructureMachine", Name: "shop-web-1", Field: "metadata.labels", Key: "from", Problem: "Different",
				Source: "Cluster/shop spec.topology.workers.machineDeployments[web].metadata", Wanted: "topology", Found: "hand",
			})),
		))
		kubectl("label", "genericinfrastructuremachine/shop-web-1", "from=topology", "--overwrite")
		Eventually(topologyReport).Should(And(hasCondition("Ready", "True", "Ready"), HaveField("Differences", BeEmpty())))
		Eventually(events).Should(ContainElements("Cluster Warning MetadataDrift", "Cluster Normal MetadataInSync"))
	})

	It("caps the differences", func() {
		labels := ""
		for i := range 40 {
			labels += fmt.Sprintf("key-%d: a, ", i)
		}
		patch("clusterclass/standard", "spec: {controlPlane: {metadata: {labels: {"+labels+"}}}}")
		Eventually(topologyReport).Should(And(HaveField("Differences", HaveLen(50)), HaveField("DifferencesOmitted", int32(30))))
	})

	It("gives a template's edit until Cluster API's resync", func() {
		patch("genericinfrastructureclustertemplates.infrastructure.cluster.x-k8s.io/network", "spec: {template: {metadata: {labels: {new: a}}}}")
		Eventually(topologyReport).Should(hasCondition("MetadataInSync", "Unknown", "Propagating"))
		// A later difference is overdue, so the first would be too.
		kubectl("label", "machine/shop-web-0", "class-")
		Eventually(topologyReport).Should(HaveField("Differences", ConsistOf(HaveField("Kind", "Machine"))))
	})

	It("names the machine that stalls a rollout, when the time is up", func() {
		machineIs("shop-web-0", "False", "True", time.Now())
		Eventually(topologyReport).Should(And(hasCondition("RolloutHealthy", "True", "RollingOut"), HaveField("UpToDate", "4/5")))
		machineIs("shop-web-1", "True", "False", time.Now())
		machineIs("shop-web-0", "False", "True", time.Now().Add(2*time.Second-time.Hour))
		Eventually(topologyReport).Should(And(HaveField("Reason", "RolloutStalled"), hasCondition("RolloutHealthy", "False", "RolloutStalled",
			`MachineDeployment "shop-web" has made no progress for 60m: Machine "shop-web-1" is new and not available`)))
		Eventually(events).Should(ContainElements("Cluster Normal RollingOut", "Cluster Warning RolloutStalled"))
	})

	It("does not count a pause towards a stall", func() {
		patch("cluster/shop", "spec: {paused: true}")
		machineIs("shop-web-0", "False", "True", time.Now().Add(-2*time.Hour))
		Eventually(topologyReport).Should(hasCondition("RolloutHealthy", "True", "RolloutWaiting"))
		patch("cluster/shop", "spec: {paused: false}")
		Eventually(topologyReport).Should(hasCondition("RolloutHealthy", "True", "RollingOut"))
		// This pass has only the stored report to know of the pause by.
		machineIs("shop-web-1", "False", "True", time.Now().Add(-2*time.Hour))
		Eventually(topologyReport).Should(And(HaveField("UpToDate", "3/5"), hasCondition("RolloutHealthy", "True", "RollingOut")))
	})

	It("gives a reason for each state in which it cannot audit", func() {
		kubectl("delete", "kubeadmconfigtemplate/bootstrap")
		Eventually(topologyReport).Should(And(HaveField("Reason", "TemplateNotFound"), hasCondition("MetadataInSync", "Unknown", "BlueprintNotResolved")))
		kubectl("delete", "clusterclass/standard")
		Eventually(topologyReport).Should(And(HaveField("Reason", "ClassNotFound"), HaveField("UpToDate", "5/5")))
		patch("cluster/shop", "{metadata: {finalizers: [example.com/test]}, spec: {paused: true}}")
		Eventually(topologyReport).Should(hasCondition("MetadataInSync", "Unknown", "Paused"))
		kubectl("delete", "cluster/shop", "--wait=false")
		Eventually(topologyReport).Should(hasCondition("MetadataInSync", "Unknown", "Deleting"))
		patch("cluster/shop", "metadata: {finalizers: null}")
		Eventually(func() error { _, err := topologyReport(); return err }).Should(Satisfy(apierrors.IsNotFound))
	})
})

var _ = It("keeps reported drift across a restart, and gives new drift its grace", func() {
	first := startManager()
	createShop()
	kubectl("label", "machine/shop-web-0", "class-")
	Eventually(topologyReport).Should(HaveField("Differences", HaveLen(1)))
	Expect(first.Stop()).To(Succeed())

	kubectl("label", "machine/shop-web-1", "class-")
	machineIs("shop-cp-0", "False", "True", time.Now())
	startManager("--audit-grace=1h")
	Eventually(topologyReport).Should(HaveField("UpToDate", "4/5"))
	Expect(topologyReport()).To(HaveField("Differences", ConsistOf(HaveField("Name", "shop-web-0"))))
})
