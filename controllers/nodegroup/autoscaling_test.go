package nodegroup_test

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/test/awssim"
	"github.com/nodegate/nodegate/test/controlplane"
)

var _ = Describe("an Auto Scaling group", func() {
	var (
		name, monitor string
		status        func() (v1alpha1.NodeGroupStatus, error)
		serial        int
	)
	BeforeEach(func() {
		serial++
		name = fmt.Sprint("workers-", serial)
		monitor = "autoscalinggroup-" + name
		status = statusOf(monitor)
	})

	It("is healthy but not ready with both of its two nodes down", func() {
		join("a", "b")
		putGroup(awssim.AutoScalingGroup{Name: name, Desired: 2, Max: 4}, "a", "b")
		Eventually(status).Should(And(beReady(), HaveField("Bounds", Equal(&v1alpha1.SizeRange{Max: 4}))))
		breakDown("a")
		breakDown("b")
		Eventually(status).Should(And(haveCondition("Healthy", "True", "Healthy"),
			haveCondition("Ready", "False", "NodesUnready", "0 of 2 nodes ready. 2 nodes unready: a, b")))
		Eventually(fleetStatus).Should(haveCondition("Ready", "False", "GroupsNotReady", monitor))
		Eventually(metric).WithArguments("nodegate_nodegroup_nodes", monitor, `"unready"`).Should(BeEquivalentTo(2))
	})

	It("gives the reason of a failed launch, once", func() {
		putGroup(awssim.AutoScalingGroup{Name: name, Desired: 1, LaunchSuspended: true, Activities: []awssim.Activity{
			awssim.LaunchFailed("We currently do not have sufficient m7i.large capacity\nin that zone.", time.Now()),
			{Description: "Terminating EC2 instance: i-0a", StatusCode: "Cancelled", StartTime: time.Now().UTC()},
		}})
		Eventually(status).Should(haveCondition("Ready", "False", "ScaleUpFailed",
			"(InsufficientCapacity): We currently do not have sufficient m7i.large capacity in that zone", "Launch process is suspended"))
		awaitRounds(2)
		Expect(status()).To(And(HaveField("ScaleUp.Failures", HaveLen(1)), HaveField("ScaleUp.State", v1alpha1.ScaleUpUnhealthy)))
	})

	It("is stale in an outage, neither healthy nor lost, and stays monitored", func() {
		join("a")
		putGroup(awssim.AutoScalingGroup{Name: name, Desired: 1}, "a")
		Eventually(status).Should(beReady())
		aws.Inject(awssim.Fault{Kind: awssim.Denied, Action: "DescribeAutoScalingGroups"})
		stale := And(haveCondition("Ready", "Unknown", "Stale"), haveCondition("Healthy", "Unknown", "Stale"),
			haveCondition("Synced", "False", "AccessDenied", "autoscaling:DescribeAutoScalingGroups was denied"),
			haveNodes(v1alpha1.NodeCounts{Registered: 1, Ready: 1}))
		Eventually(status).Should(stale)
		Eventually(fleetStatus).Should(And(haveCondition("Ready", "Unknown", "Stale"), haveCondition("AutoScalingGroupsDiscovered", "False", "AccessDenied")))
		restart()
		Expect(status()).To(stale)
		aws.ClearFaults()
		Eventually(status).Should(beReady())
	})

	It("still counts when it may not read activities", func() {
		aws.Inject(awssim.Fault{Kind: awssim.Denied, Action: "DescribeScalingActivities"})
		putGroup(awssim.AutoScalingGroup{Name: name, Desired: 1})
		Eventually(status).Should(And(haveCondition("Synced", "True", "Synced"), haveCondition("Ready", "False", "NodesMissing", "Launch errors are not checked")))
	})

	It("is ready at zero, and not lost while it is deleted", func() {
		putGroup(awssim.AutoScalingGroup{Name: name})
		Eventually(status).Should(haveCondition("Ready", "True", "ScaledToZero"))
		putGroup(awssim.AutoScalingGroup{Name: name, Desired: 5, Deleting: true})
		Eventually(status).Should(And(haveCondition("Ready", "False", "Deleting"), haveCondition("Healthy", "True", "Healthy")))
	})

	It("expects no Node of instances that are set aside, leaving or in an unknown state", func() {
		join("a")
		group := awssim.AutoScalingGroup{Name: name, Desired: 1}
		for _, state := range []string{"Standby", "Warmed:Stopped", "Terminating:Wait", "Hibernating"} {
			group.Instances = append(group.Instances, awssim.GroupInstance{ID: instance(state).ID, State: state})
		}
		putGroup(group, "a")
		Eventually(status).Should(And(beReady(), haveNodes(v1alpha1.NodeCounts{Registered: 1, Ready: 1})))
	})

	It("raises no alarm before its first instances exist", func() {
		putGroup(awssim.AutoScalingGroup{Name: name, Desired: 5, Created: time.Now()})
		Eventually(status).Should(And(haveCondition("Ready", "False", "ScalingUp"), haveCondition("Healthy", "True", "Healthy")))
	})

	It("has the fleet, too, take the unready Node of a leaving instance as being deleted", func() {
		join("a", "b")
		breakDown("b")
		putGroup(awssim.AutoScalingGroup{Name: name, Desired: 1, Instances: []awssim.GroupInstance{{ID: instance("b").ID, State: "Terminating"}}}, "a")
		counted := And(beReady(), haveNodes(v1alpha1.NodeCounts{Registered: 2, Ready: 1, BeingDeleted: 1}))
		Eventually(status).Should(counted)
		Eventually(fleetStatus).Should(counted)
	})

	It("does not take a weighted capacity for a number of nodes", func() {
		join("a", "b")
		group := awssim.AutoScalingGroup{Name: name, Desired: 14, CapacityType: "vcpu", Instances: []awssim.GroupInstance{
			{ID: instance("a").ID, Weight: 8}, {ID: instance("b").ID, Weight: 8},
		}}
		putGroup(group)
		Eventually(status).Should(And(beReady(), HaveField("Target", HaveValue(BeEquivalentTo(2)))))
		group.Instances[1].Weight = 0
		putGroup(group)
		Eventually(status).Should(And(haveCondition("Synced", "False", "CapacityUnknown"), haveCondition("Healthy", "Unknown", "Stale")))
	})

	It("leaves a Node without a provider id, and one in no group, to the fleet", func() {
		join("stray")
		for _, node := range []string{"anonymous", instance("a").ID + ".us-west-2.compute.internal"} {
			Expect(controlplane.JoinNode(ctx, cp.Client, controlplane.ReadyNode(node, ""))).To(Succeed())
		}
		putGroup(awssim.AutoScalingGroup{Name: name, Desired: 1}, "a")
		Eventually(status).Should(beReady())
		Eventually(fleetStatus).Should(And(beReady(), HaveField("UngroupedNodes", int32(2)), haveNodes(v1alpha1.NodeCounts{Registered: 3, Ready: 3})))
	})

	It("says that the class is at fault when nodes never register", func() {
		apply(classManifest("nodegate.io/v1alpha1", "LaunchClass", "broken", awssim.ID("ami", "gone")))
		putGroup(awssim.AutoScalingGroup{
			Name: name, Desired: 1, Tags: map[string]string{"k8s.io/cluster-autoscaler/" + clusterName: "owned", v1alpha1.LabelLaunchClass: "broken"},
			Activities: []awssim.Activity{awssim.Launched(instance("a").ID, time.Now().Add(-time.Hour))},
		}, "a")
		Eventually(status).Should(haveCondition("Ready", "False", "NodesNeverRegistered", instance("a").ID, `Its LaunchClass "broken" is not ready (AMINotFound)`))
	})
})
