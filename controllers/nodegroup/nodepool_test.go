package nodegroup_test

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/test/awssim"
	"github.com/nodegate/nodegate/test/controlplane"
)

var _ = Describe("a NodePool", func() {
	It("counts a claim that fails to launch, and one that vanishes, as failures", func() {
		status := statusOf("nodepool-failing")
		createPool("absent", "failing")
		claim("failing", "denied", "")
		claim("failing", "vanishing", "")
		Eventually(status).Should(haveNodes(v1alpha1.NodeCounts{Unregistered: 2}))
		setCondition(claimNamed("denied"), "Launched", "Unknown", "Unauthorized")
		Eventually(status).Should(haveCondition("Ready", "False", "ScaleUpFailed", "(Unauthorized): denied could not be launched", `Its EC2NodeClass "absent" was not found`))
		Expect(cp.Client.Delete(ctx, claimNamed("denied"))).To(Succeed())
		Expect(cp.Client.Delete(ctx, claimNamed("vanishing"))).To(Succeed())
		Eventually(status).Should(And(haveNodes(v1alpha1.NodeCounts{}), HaveField("ScaleUp.State", v1alpha1.ScaleUpBackoff),
			HaveField("ScaleUp.Failures", HaveExactElements(HaveField("Reason", "Unauthorized"), HaveField("Reason", "InstanceAbandoned")))))
		Expect(kubectl("", "get", "nodegate,events", "-o", "yaml")).NotTo(ContainSubstring("hunter2"))
	})

	It("counts each claim that is deleted as soon as it is made", func() {
		status := statusOf("nodepool-starved")
		createPool("default", "starved")
		Eventually(status).Should(haveCondition("Ready", "True", "ScaledToZero"))
		const claims = 8
		for i := range claims {
			object := controlplane.NodePoolWithClaims("default", "starved", 1)[1]
			object.SetName(fmt.Sprint("starved-", i))
			Expect(cp.Client.Create(ctx, object)).To(Succeed())
			Expect(cp.Client.Delete(ctx, object)).To(Succeed())
		}
		Eventually(status).Should(And(haveCondition("Ready", "False", "ScaleUpFailed", "was deleted before it registered"),
			haveNodes(v1alpha1.NodeCounts{}), HaveField("ScaleUp.Failures", HaveLen(claims))))
	})

	It("says of a claim that has registered that its Node was deleted", func() {
		createPool("default", "bereft")
		claim("bereft", "a", "")
		Expect(cp.Client.Status().Patch(ctx, claimNamed("a"), merge(`{"status": {"nodeName": "a"}}`))).To(Succeed())
		Eventually(statusOf("nodepool-bereft")).Should(HaveField("UnregisteredInstances", ConsistOf(HaveField("Reason", "NodeDeleted"))))
	})

	It("waits for initialization, and does not miss a disrupted node", func() {
		status := statusOf("nodepool-turning")
		createPool("default", "turning")
		join("a")
		claim("turning", "a", "")
		setCondition(claimNamed("a"), "Initialized", "Unknown", "StartupTaintsExist")
		Eventually(status).Should(haveNodes(v1alpha1.NodeCounts{Registered: 1, NotStarted: 1}))
		setCondition(claimNamed("a"), "Initialized", "True", "Initialized")
		Eventually(status).Should(beReady())
		Expect(cp.Client.Patch(ctx, &corev1.Node{ObjectMeta: named("a")}, merge(`{"spec": {"taints": [{"key": "karpenter.sh/disrupted", "effect": "NoSchedule"}]}}`))).To(Succeed())
		Eventually(status).Should(And(beReady(), haveNodes(v1alpha1.NodeCounts{Registered: 1, BeingDeleted: 1}),
			HaveField("ScaleDown.Requests", ConsistOf(HaveField("Decrease", int32(1)))), HaveField("IncorrectSize", BeNil())))
	})

	It("counts the nodes on a deprecated AMI, and on one that is no longer selected", func() {
		old := awssim.Image{ID: awssim.ID("ami", "old"), Name: "old", Deprecates: time.Now().Add(-time.Hour)}
		aws.PutImage(old)
		createPool("aging", "aging")
		join("a", "b", "c")
		claim("aging", "a", old.ID)
		claim("aging", "b", old.ID)
		claim("aging", "c", awssim.ID("ami", "older"))
		Eventually(statusOf("nodepool-aging")).Should(And(haveNodes(v1alpha1.NodeCounts{Registered: 3, Ready: 3}),
			HaveField("NodeClass", Equal(&v1alpha1.GroupNodeClass{Kind: "EC2NodeClass", Name: "aging"}))))
		apply(classManifest("karpenter.k8s.aws/v1", "EC2NodeClass", "aging", old.ID))
		Eventually(statusOf("nodepool-aging")).Should(HaveField("NodeClass", Equal(&v1alpha1.GroupNodeClass{
			Kind: "EC2NodeClass", Name: "aging", NodesOnDeprecatedAMI: new(int32(2)), NodesOnUnselectedAMI: new(int32(1)),
		})))
	})

	It("costs nothing for a heartbeat, and only its own group for a node that breaks", func() {
		for _, pool := range []string{"quiet", "noisy", "third"} {
			createPool("default", pool)
			join(pool)
			claim(pool, pool, "")
		}
		// An empty pool is ready too, so the nodes must have been counted.
		Eventually(fleetStatus).Should(And(HaveField("Groups", Equal(&v1alpha1.GroupCounts{Total: 3, Ready: 3})), HaveField("Current", int32(3))))
		reconciles := func() float64 { return must(metric("controller_runtime_reconcile_total", `"nodegroupmonitor"`)) }
		Eventually(func() bool { before := reconciles(); awaitRounds(2); return reconciles() == before }).Should(BeTrue())
		before, quiet := reconciles(), must(monitorNamed("nodepool-quiet")())

		for range 10 {
			Expect(controlplane.ReportNode(ctx, cp.Client, "quiet", true)).To(Succeed())
		}
		// Events come in order, so once this one shows, the heartbeats have been seen.
		breakDown("noisy")
		Eventually(fleetStatus).Should(HaveField("Groups.Troubled", int32(1)))
		Expect(reconciles()-before).To(BeNumerically("<=", 2), "one for the Node, and one for the echo of the write")
		Expect(monitorNamed("nodepool-quiet")()).To(Equal(quiet))
	})
})
