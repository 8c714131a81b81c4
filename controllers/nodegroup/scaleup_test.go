package nodegroup_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/test/awssim"
)

// story is how one kind of group gets the instances "first" and "second", and how their Nodes join.
type story struct {
	monitor     string
	begin, grow func()
	join        func(name string)
	end         func()
	// byInstanceID says that status knows an instance by its id, not by an object's name.
	byInstanceID bool
}

func machineStory(monitor, label string, create func() client.Object) story {
	var group client.Object
	return story{
		monitor: monitor, join: joinMachine,
		begin: func() { group = create(); createMachine(label, "story", "first") },
		grow: func() {
			Expect(cp.Client.Patch(ctx, group, merge(`{"spec": {"replicas": 2}}`))).To(Succeed())
			createMachine(label, "story", "second")
		},
		end: func() { Expect(cp.Client.Delete(ctx, group)).To(Succeed()) },
	}
}

var _ = DescribeTable("a scale-up times out, backs off and recovers, across restarts",
	func(s story) {
		status, secondID := statusOf(s.monitor), "second"
		if s.byInstanceID {
			secondID = instance(secondID).ID
		}
		s.begin()
		s.join("first")
		Eventually(status).Should(And(beReady(), haveNodes(v1alpha1.NodeCounts{Registered: 1, Ready: 1})))

		By("scaling up")
		s.grow()
		Eventually(status).Should(And(
			haveCondition("Ready", "False", "ScalingUp", "1 of 2 nodes ready. Waiting for 1 node"), haveCondition("Healthy", "True", "Healthy"),
			HaveField("ScaleUp.State", v1alpha1.ScaleUpInProgress), HaveField("Upcoming", int32(1)),
			HaveField("UnregisteredInstances", ConsistOf(HaveField("ID", secondID))),
		))
		Eventually(eventsOf(s.monitor)).Should(ContainElement("Normal ScaleUpStarted"))
		underWay := must(monitorNamed(s.monitor)())
		restart()
		Expect(monitorNamed(s.monitor)()).To(Equal(underWay))

		By("timing out, counted from the start that the first manager saw")
		timeout := (time.Since(underWay.Status.ScaleUp.Request.Start.Time) + time.Second).Round(time.Second)
		Expect(cp.Client.Patch(ctx, underWay, merge(`{"spec": {"thresholds": {"provisioningTimeout": %q}}}`, timeout))).To(Succeed())
		Eventually(status).Should(And(
			haveCondition("Ready", "False", "NodesNeverRegistered", "1 instance never registered: "+secondID, "did not arrive within "+timeout.String()),
			HaveField("ScaleUp.State", v1alpha1.ScaleUpBackoff), HaveField("ScaleUp.Failures", ConsistOf(HaveField("Reason", "timeout"))),
			haveNodes(v1alpha1.NodeCounts{Registered: 1, Ready: 1, LongUnregistered: 1}),
		))
		Eventually(eventsOf(s.monitor)).Should(ContainElement("Warning ScaleUpTimedOut"))
		Eventually(metric).WithArguments("nodegate_nodegroup_scale_up_failures_total", `reason="timeout"`).Should(BeEquivalentTo(1))
		backedOff := must(monitorNamed(s.monitor)())
		backoff := backedOff.Status.ScaleUp.Backoff
		Expect(backoff.Until.Sub(backoff.Since.Time)).To(Equal(5 * time.Minute))
		restart()
		Expect(monitorNamed(s.monitor)()).To(Equal(backedOff))

		By("recovering")
		s.join("second")
		Eventually(status).Should(And(
			beReady(), haveNodes(v1alpha1.NodeCounts{Registered: 2, Ready: 2}), HaveField("UnregisteredInstances", BeEmpty()),
			HaveField("ScaleUp.State", v1alpha1.ScaleUpNoActivity), HaveField("ScaleUp.Backoff", BeNil()),
		))
		Eventually(eventsOf(s.monitor)).Should(ContainElements("Normal ScaleUpFinished", "Normal Ready"))

		By("going with its source")
		s.end()
		awaitGone(s.monitor)
		Eventually(metric).WithArguments("nodegate_nodegroup_condition", s.monitor).Should(BeZero())
	},
	Entry("in an Auto Scaling group", story{
		monitor: "autoscalinggroup-story", byInstanceID: true, join: func(name string) { join(name) },
		begin: func() { putGroup(awssim.AutoScalingGroup{Name: "story", Desired: 1}, "first") },
		grow:  func() { putGroup(awssim.AutoScalingGroup{Name: "story", Desired: 2}, "first", "second") },
		end:   func() { aws.RemoveAutoScalingGroup("story") },
	}),
	Entry("in a NodePool", story{
		monitor: "nodepool-story", join: func(name string) { join(name) },
		begin: func() { createPool("default", "story"); claim("story", "first", "") },
		grow:  func() { claim("story", "second", "") },
		end:   func() { must(kubectl("", "delete", "nodepool", "story")) },
	}),
	Entry("in a MachineDeployment", machineStory("machinedeployment-default.story", clusterv1.MachineDeploymentNameLabel,
		func() client.Object { return createDeployment("story", 1) })),
	Entry("in a MachinePool", machineStory("machinepool-default.story", clusterv1.MachinePoolNameLabel,
		func() client.Object { return createMachinePool("story", 1) })),
)
