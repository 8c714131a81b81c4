package nodegroup_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

var _ = Describe("Cluster API's groups", func() {
	It("follow their Machines' Nodes, and are stale when Cluster API cannot see those", func() {
		status := statusOf("machinedeployment-default.remote")
		createDeployment("remote", 1)
		createMachine(clusterv1.MachineDeploymentNameLabel, "remote", "a")
		setCondition(machineNamed("a"), "InfrastructureReady", "False", "InstanceProvisionFailed")
		Eventually(status).Should(HaveField("UnregisteredInstances", ConsistOf(HaveField("Reason", "InfrastructureReady: InstanceProvisionFailed"))))
		joinMachine("a")
		Eventually(status).Should(beReady())
		Eventually(fleetStatus).Should(And(HaveField("Current", int32(1)), haveNodes(v1alpha1.NodeCounts{})))

		setCondition(machineNamed("a"), "NodeReady", "Unknown", "ConnectionDown")
		Eventually(status).Should(And(haveCondition("Synced", "False", "ClusterUnreachable"), haveNodes(v1alpha1.NodeCounts{Registered: 1, Ready: 1})))
		setCondition(machineNamed("a"), "NodeReady", "False", "NodeNotReady")
		Eventually(status).Should(haveCondition("Ready", "False", "NodesUnready", "1 node unready: a"))
	})

	It("wait for a Machine to drain, and then for its replacement, with no alarm", func() {
		const monitor = "machinedeployment-default.turning"
		createDeployment("turning", 1)
		createMachine(clusterv1.MachineDeploymentNameLabel, "turning", "old")
		joinMachine("old")
		Eventually(statusOf(monitor)).Should(beReady())
		Expect(cp.Client.Patch(ctx, machineNamed("old"), merge(`{"metadata": {"finalizers": ["example.com/drain"]}}`))).To(Succeed())
		Expect(cp.Client.Delete(ctx, machineNamed("old"))).To(Succeed())
		Eventually(statusOf(monitor)).Should(haveCondition("Ready", "False", "NodesDraining", "1 node must drain before a replacement is made"))
		Expect(cp.Client.Patch(ctx, machineNamed("old"), merge(`{"metadata": {"finalizers": null}}`))).To(Succeed())
		Eventually(statusOf(monitor)).Should(haveCondition("Ready", "False", "ScalingUp", "Waiting for 1 node"))
		createMachine(clusterv1.MachineDeploymentNameLabel, "turning", "new")
		joinMachine("new")
		Eventually(statusOf(monitor)).Should(beReady())
		Expect(eventsOf(monitor)()).NotTo(ContainElement(HavePrefix("Warning")))
	})

	It("are stale while paused, if no Machine speaks for them", func() {
		for monitor, group := range map[string]client.Object{
			"machinedeployment-default.paused": createDeployment("paused", 2), "machinepool-default.paused": createMachinePool("paused", 2),
		} {
			setCondition(group, "Paused", "True", "Paused")
			Eventually(statusOf(monitor)).Should(And(haveCondition("Ready", "Unknown", "Stale"), haveCondition("Synced", "False", "Paused")))
			setCondition(group, "Paused", "False", "NotPaused")
			Eventually(statusOf(monitor)).Should(haveCondition("Ready", "False", "ScalingUp"))
		}
	})

	It("go by their Machines while those are not paused with them", func() {
		setCondition(createDeployment("held", 1), "Paused", "True", "Paused")
		Eventually(statusOf("machinedeployment-default.held")).Should(haveCondition("Synced", "False", "Paused"))
		createMachine(clusterv1.MachineDeploymentNameLabel, "held", "a")
		joinMachine("a")
		Eventually(statusOf("machinedeployment-default.held")).Should(beReady())
		setCondition(machineNamed("a"), "Paused", "True", "Paused")
		Eventually(statusOf("machinedeployment-default.held")).Should(haveCondition("Synced", "False", "Paused"))
	})

	It("raise no alarm before their first Machines exist", func() {
		createDeployment("newborn", 5)
		Eventually(statusOf("machinedeployment-default.newborn")).Should(
			And(haveCondition("Ready", "False", "ScalingUp", "Waiting for 5 nodes"), haveCondition("Healthy", "True", "Healthy")))
		Eventually(eventsOf("machinedeployment-default.newborn")).Should(ConsistOf("Normal ScaleUpStarted"))
	})

	It("count a MachinePool that has no Machines from its lists", func() {
		pool := createMachinePool("bare", 3, "aws:///a/i-01", "aws:///a/i-02", "aws:///a/i-03")
		status := statusOf("machinepool-default.bare")
		report := func(ready int, nodeRefs string) {
			GinkgoHelper()
			Expect(cp.Client.Status().Patch(ctx, pool, merge(
				`{"status": {"readyReplicas": 3, "deprecated": {"v1beta1": {"readyReplicas": %d}}, "nodeRefs": [%s]}}`, ready, nodeRefs))).To(Succeed())
		}
		const two = `{"name": "i-01.ec2.internal"}, {"name": "i-03.ec2.internal"}`
		const three = two + `, {"name": "i-02.ec2.internal"}`
		// An unready node counts as starting only if the scale-up was seen before it.
		Eventually(status).Should(haveNodes(v1alpha1.NodeCounts{Unregistered: 3}))
		report(1, two)
		Eventually(status).Should(And(
			haveNodes(v1alpha1.NodeCounts{Registered: 2, Ready: 1, NotStarted: 1, Unregistered: 1}),
			HaveField("UnregisteredInstances", ConsistOf(HaveField("ID", "aws:///a/i-02")))))
		report(3, three)
		Eventually(status).Should(beReady())
		report(2, three)
		Eventually(status).Should(haveNodes(v1alpha1.NodeCounts{Registered: 3, Ready: 2, Unready: 1}))
	})
})
