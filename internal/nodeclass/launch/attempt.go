package launch

import (
	"context"
	"maps"
	"strings"
	"time"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/ami"
	"github.com/nodegate/nodegate/internal/cloud"
	"github.com/nodegate/nodegate/internal/karpenter"
	"github.com/nodegate/nodegate/internal/nodeclass"
)

const (
	tagNodeClass   = "karpenter.k8s.aws/ec2nodeclass"
	tagNodePool    = "karpenter.sh/nodepool"
	tagClusterName = "eks:eks-cluster-name"
	tagClusterOwns = "kubernetes.io/cluster/"
)

var denialReasons = map[string]string{
	cloud.CreateLaunchTemplate: v1alpha1.ReasonCreateLaunchTemplateAuthCheckFailed,
	cloud.CreateFleet:          v1alpha1.ReasonCreateFleetAuthCheckFailed,
	cloud.RunInstances:         v1alpha1.ReasonRunInstancesAuthCheckFailed,
}

// attempt is everything that one round of dry runs depends on.
type attempt struct {
	Class

	clusterName     string
	amis            nodeclass.AMIs
	subnets, groups []string
	profile         string
}

func newAttempt(class Class, resolution *nodeclass.Resolution, clusterName string) *attempt {
	a := &attempt{Class: class, clusterName: clusterName, amis: resolution.AMIs, profile: resolution.Identity.InstanceProfile}
	for _, subnet := range resolution.Subnets.Items {
		a.subnets = append(a.subnets, subnet.ID)
	}
	for _, group := range resolution.SecurityGroups.Items {
		a.groups = append(a.groups, group.ID)
	}
	return a
}

func (a *attempt) digest() string {
	pools := map[string]karpenter.NodePoolSpec{}
	for _, pool := range a.Pools {
		pools[pool.Name] = pool.Spec
	}
	return nodeclass.Digest(a.Object.GetUID(), a.Object.GetAnnotations(), a.Spec, pools, a.amis.Items, a.subnets, a.groups, a.profile)
}

// run makes the dry runs, and says how long their outcome holds.
func (a *attempt) run(ctx context.Context, aws *cloud.Client) (nodeclass.Outcome, time.Duration) {
	var types []cloud.InstanceType
	// Karpenter does not trust its own list of the types that run Windows.
	if len(a.Pools) > 0 && !ami.IsWindows(ami.FamilyOf(a.Spec)) {
		answer := aws.InstanceTypes(ctx)
		if answer.Err != nil && cloud.KindOf(answer.Err) != cloud.Denied {
			return nodeclass.Outcome{Err: answer.Err}, retryAfter
		}
		types = answer.Value
	}
	verdict, err := aws.CheckLaunch(ctx, a.launch(choose(types, a.Pools, a.amis.Items)))
	if err != nil {
		return nodeclass.Outcome{Err: err}, retryAfter
	}
	if verdict.Result == cloud.LaunchProfileNotFound {
		return nodeclass.Outcome{
			Reason:  v1alpha1.ReasonInstanceProfileNotFound,
			Message: "EC2 does not see the instance profile, which is missing or very new: " + verdict.Cause.Error(),
		}, retryAfter
	}
	return a.judge(verdict), verdictLife
}

func (a *attempt) launch(chosen target) cloud.Launch {
	launch := cloud.Launch{
		Image: ami.Image{ID: chosen.image}, InstanceType: chosen.instanceType, Dedicated: chosen.dedicated,
		Spec: a.Spec, InstanceProfile: a.profile, SubnetIDs: a.subnets, SecurityGroupIDs: a.groups,
		Tags: map[string]string{}, TemplateTags: map[string]string{tagNodeClass: a.Object.GetName()},
	}
	for _, choice := range a.amis.Choices {
		if choice.ID == chosen.image {
			launch.Image = choice.Image
		}
	}
	maps.Copy(launch.Tags, a.Spec.Tags)
	launch.Tags[tagNodePool] = chosen.pool
	if a.clusterName != "" {
		launch.Tags[tagClusterOwns+a.clusterName], launch.TemplateTags[tagClusterName] = "owned", a.clusterName
	}
	maps.Copy(launch.Tags, launch.TemplateTags)
	return launch
}

func (a *attempt) judge(verdict cloud.LaunchVerdict) nodeclass.Outcome {
	inconclusive := func(why string) nodeclass.Outcome {
		return nodeclass.Outcome{Ready: true, Reason: v1alpha1.ReasonLaunchCheckInconclusive, Message: "The launch check proves nothing: " + why}
	}
	_, byKarpenter := a.Object.(*karpenter.EC2NodeClass)
	switch verdict.Result {
	case cloud.LaunchAllowed:
		if a.profile == "" {
			return nodeclass.Outcome{Ready: true, Message: "iam:PassRole was not tested, as the role has no instance profile yet"}
		}
		return nodeclass.Outcome{Ready: true}
	case cloud.LaunchDenied:
		if byKarpenter && a.clusterName == "" {
			return inconclusive("without --cluster-name it lacks the tags that Karpenter's policy requires, and " + verdict.Cause.Error())
		}
		message := "Controller isn't authorized to call " + verdict.Cause.Action + ": " + verdict.Cause.Detail
		message = strings.TrimSuffix(message, ": ")
		if verdict.Subnet != "" {
			message += " (tried in " + verdict.Subnet + ")"
		}
		return nodeclass.Outcome{Reason: denialReasons[verdict.Cause.Action], Message: message}
	case cloud.LaunchDryRunIgnored:
		return nodeclass.Outcome{
			Ready: true, Reason: v1alpha1.ReasonDryRunIgnored,
			Message: "The launch check has stopped, and may have created something: " + verdict.Cause.Error(),
		}
	default:
		return inconclusive(verdict.Cause.Error())
	}
}
