//go:build moto

package moto_test

import (
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	scalingtypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/test/controlplane"
)

var _ = It("follows a tagged Auto Scaling group through a scale-up that times out and recovers", func() {
	scaling, name := autoscaling.NewFromConfig(awsConfig), new("workers")
	must(scaling.CreateLaunchConfiguration(ctx, &autoscaling.CreateLaunchConfigurationInput{
		LaunchConfigurationName: name, ImageId: new(newAMD64), InstanceType: new("m5.large"),
	}))
	for group, owner := range map[string]string{*name: clusterName, "foreign": "other"} {
		must(scaling.CreateAutoScalingGroup(ctx, &autoscaling.CreateAutoScalingGroupInput{
			AutoScalingGroupName: &group, LaunchConfigurationName: name, VPCZoneIdentifier: &seeded.subnets[0],
			MinSize: new(int32(0)), MaxSize: new(int32(5)), DesiredCapacity: new(int32(0)),
			Tags: []scalingtypes.Tag{{Key: new("kubernetes.io/cluster/" + owner), Value: new("owned")}},
		}))
	}
	status := func() (v1alpha1.NodeGroupStatus, error) {
		var monitor v1alpha1.NodeGroupMonitor
		err := cluster.Client.Get(ctx, client.ObjectKey{Name: "autoscalinggroup-workers"}, &monitor)
		return monitor.Status, err
	}
	Eventually(status).Should(HaveField("Bounds", Equal(&v1alpha1.SizeRange{Max: 5})))
	var monitors v1alpha1.NodeGroupMonitorList
	Expect(cluster.Client.List(ctx, &monitors)).To(Succeed())
	Expect(monitors.Items).To(HaveLen(1))

	must(scaling.SetDesiredCapacity(ctx, &autoscaling.SetDesiredCapacityInput{AutoScalingGroupName: name, DesiredCapacity: new(int32(2))}))
	Eventually(status).Should(And(HaveField("ScaleUp.State", v1alpha1.ScaleUpInProgress), HaveField("Nodes.Unregistered", int32(2))))
	Expect(cluster.Client.Patch(ctx, &v1alpha1.NodeGroupMonitor{ObjectMeta: metav1.ObjectMeta{Name: monitors.Items[0].Name}},
		client.RawPatch(types.MergePatchType, []byte(`{"spec": {"thresholds": {"provisioningTimeout": "1s"}}}`)))).To(Succeed())
	Eventually(status).Should(And(HaveField("ScaleUp.State", v1alpha1.ScaleUpBackoff), HaveField("Reason", v1alpha1.ReasonNodesNeverRegistered)))

	groups := must(scaling.DescribeAutoScalingGroups(ctx, &autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: []string{*name}}))
	for _, instance := range groups.AutoScalingGroups[0].Instances {
		node := controlplane.ReadyNode("node-"+*instance.InstanceId, "aws:///"+*instance.AvailabilityZone+"/"+*instance.InstanceId)
		Expect(controlplane.JoinNode(ctx, cluster.Client, node)).To(Succeed())
	}
	Eventually(status).Should(And(HaveField("Reason", ""), HaveField("Nodes.Ready", int32(2)), HaveField("ScaleUp.Backoff", BeNil())))

	must(scaling.DeleteAutoScalingGroup(ctx, &autoscaling.DeleteAutoScalingGroupInput{AutoScalingGroupName: name, ForceDelete: new(true)}))
	Eventually(func() error { _, err := status(); return err }).Should(MatchError(apierrors.IsNotFound, "IsNotFound"))
})
