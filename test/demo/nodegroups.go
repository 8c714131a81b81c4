package main

import (
	"context"
	"fmt"
	"time"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/test/awssim"
	"github.com/nodegate/nodegate/test/controlplane"
)

var nodeGroupScenes = []scene{
	{
		title: "A node group whose nodes never registered",
		story: "Two Auto Scaling groups carry this cluster's tag, and are discovered. One launched its instances 40 minutes ago, from a class whose AMI is gone.",
		steps: []step{
			apply(manifests + "missing-ami.yaml").showing("gpu created"),
			scalingGroup("system", "workers", 3, true),
			scalingGroup("gpu", "gpu", 2, false),
			kubectl("get", "nodegroupmonitors").
				showing("autoscalinggroup-system True True 3 3", "autoscalinggroup-gpu False True 0 2 NoActivity NodesNeverRegistered").eventually(),
			nodegate("status").showing("problem AutoScalingGroup gpu: NodesNeverRegistered", `Its LaunchClass "gpu" is not ready`,
				"ok AutoScalingGroup system 3/3 nodes ready").eventually(),
		},
	},
}

func scalingGroup(name, class string, size int, joined bool) backstage {
	return func(ctx context.Context, s *stage) error {
		group := awssim.AutoScalingGroup{Name: name, Desired: size, Max: 10, Tags: map[string]string{
			"kubernetes.io/cluster/" + clusterName: "owned", v1alpha1.LabelLaunchClass: class,
		}}
		for i := range size {
			node := fmt.Sprintf("%s-%d", name, i)
			instance := awssim.GroupInstance{ID: awssim.ID("i", node)}
			group.Instances = append(group.Instances, instance)
			group.Activities = append(group.Activities, awssim.Launched(instance.ID, time.Now().Add(-40*time.Minute)))
			if !joined {
				continue
			}
			if err := controlplane.JoinNode(ctx, s.cp.Client, controlplane.ReadyNode(node, instance.ProviderID())); err != nil {
				return err
			}
		}
		s.aws.PutAutoScalingGroup(group)
		return nil
	}
}
