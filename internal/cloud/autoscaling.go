package cloud

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

// groupsPerCall is the most groups in a page, and the most names in a request.
const groupsPerCall = 100

// AutoScalingGroup is a group and its instances, which are sorted by id.
type AutoScalingGroup struct {
	Name              string
	Created           time.Time
	Desired, Min, Max int32
	// Weighted says that those three count units of capacity, not instances.
	Weighted                  bool
	Deleting, LaunchSuspended bool
	Tags                      map[string]string
	Instances                 []GroupInstance
}

// GroupInstance is an instance of an Auto Scaling group.
type GroupInstance struct {
	ID, ImageID string
	// State is a lifecycle state, such as InService. AWS adds new ones.
	State string
	// Weight is zero if AWS gives none.
	Weight int32
}

// GroupLaunch is one attempt of a group to launch an instance.
type GroupLaunch struct {
	// InstanceID is empty if the attempt got no instance.
	InstanceID string
	// Ended is Started while the attempt is under way.
	Started, Ended    time.Time
	Succeeded, Failed bool
	// Message is one printable line on why it failed.
	Message string
}

// The calls in this file are not cached: their one caller asks for all groups in each round.

// GroupsTagged lists the Auto Scaling groups that have any of the tag keys.
func (c *Client) GroupsTagged(ctx context.Context, keys []string) ([]AutoScalingGroup, error) {
	return c.describeGroups(ctx, &autoscaling.DescribeAutoScalingGroupsInput{Filters: []types.Filter{{Name: new("tag-key"), Values: keys}}})
}

// GroupsNamed lists those of the named Auto Scaling groups that exist.
func (c *Client) GroupsNamed(ctx context.Context, names []string) ([]AutoScalingGroup, error) {
	var groups []AutoScalingGroup
	for batch := range slices.Chunk(names, groupsPerCall) {
		found, err := c.describeGroups(ctx, &autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: batch})
		if err != nil {
			return nil, err
		}
		groups = append(groups, found...)
	}
	return groups, nil
}

func (c *Client) describeGroups(ctx context.Context, in *autoscaling.DescribeAutoScalingGroupsInput) ([]AutoScalingGroup, error) {
	in.MaxRecords = aws.Int32(groupsPerCall)
	var groups []AutoScalingGroup
	for pages := autoscaling.NewDescribeAutoScalingGroupsPaginator(c.scalingGroups, in); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, classify(describeAutoScalingGroups, err)
		}
		for i := range page.AutoScalingGroups {
			groups = append(groups, groupOf(&page.AutoScalingGroups[i]))
		}
	}
	return groups, nil
}

func groupOf(in *types.AutoScalingGroup) AutoScalingGroup {
	group := AutoScalingGroup{
		Name: aws.ToString(in.AutoScalingGroupName), Created: aws.ToTime(in.CreatedTime),
		Desired: aws.ToInt32(in.DesiredCapacity), Min: aws.ToInt32(in.MinSize), Max: aws.ToInt32(in.MaxSize),
		Weighted: cmp.Or(aws.ToString(in.DesiredCapacityType), "units") != "units" || weighsTypes(in.MixedInstancesPolicy),
		Deleting: aws.ToString(in.Status) != "",
		LaunchSuspended: slices.ContainsFunc(in.SuspendedProcesses, func(process types.SuspendedProcess) bool {
			return aws.ToString(process.ProcessName) == "Launch"
		}),
		Tags: make(map[string]string, len(in.Tags)),
	}
	for _, tag := range in.Tags {
		group.Tags[aws.ToString(tag.Key)] = aws.ToString(tag.Value)
	}
	for _, instance := range in.Instances {
		weight, err := strconv.ParseInt(aws.ToString(instance.WeightedCapacity), 10, 32)
		group.Weighted = group.Weighted || err == nil
		group.Instances = append(group.Instances, GroupInstance{
			ID: aws.ToString(instance.InstanceId), ImageID: aws.ToString(instance.ImageId),
			State: string(instance.LifecycleState), Weight: int32(weight),
		})
	}
	slices.SortFunc(group.Instances, func(a, b GroupInstance) int { return cmp.Compare(a.ID, b.ID) })
	return group
}

// weighsTypes tells a weighted group that has no instance to show it.
func weighsTypes(policy *types.MixedInstancesPolicy) bool {
	return policy != nil && policy.LaunchTemplate != nil &&
		slices.ContainsFunc(policy.LaunchTemplate.Overrides, func(override types.LaunchTemplateOverrides) bool {
			return cmp.Or(aws.ToString(override.WeightedCapacity), "1") != "1"
		})
}

var instanceID = regexp.MustCompile(`\bi-[0-9a-f]+\b`)

// GroupLaunches lists the launches among a group's last hundred activities, in the order that they ended.
func (c *Client) GroupLaunches(ctx context.Context, group string) ([]GroupLaunch, error) {
	const wanted = 100
	var launches []GroupLaunch
	pages := autoscaling.NewDescribeScalingActivitiesPaginator(c.scalingActivities, &autoscaling.DescribeScalingActivitiesInput{AutoScalingGroupName: &group})
	for seen := 0; seen < wanted && pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, classify(describeScalingActivities, err)
		}
		seen += len(page.Activities)
		for _, activity := range page.Activities {
			description := aws.ToString(activity.Description)
			// A launch into the warm pool is outside the target.
			if !strings.HasPrefix(description, "Launching a new EC2 instance") || strings.Contains(description, "into warm pool") {
				continue
			}
			// A failure's description goes on to quote its message, which can name another instance.
			headline, _, _ := strings.Cut(description, "Status Reason")
			launches = append(launches, GroupLaunch{
				InstanceID: instanceID.FindString(headline),
				Started:    aws.ToTime(activity.StartTime), Ended: aws.ToTime(cmp.Or(activity.EndTime, activity.StartTime)),
				Succeeded: activity.StatusCode == types.ScalingActivityStatusCodeSuccessful,
				Failed:    activity.StatusCode == types.ScalingActivityStatusCodeFailed || activity.StatusCode == types.ScalingActivityStatusCodeCancelled,
				Message:   clean(aws.ToString(activity.StatusMessage)),
			})
		}
	}
	slices.SortStableFunc(launches, func(a, b GroupLaunch) int { return a.Ended.Compare(b.Ended) })
	return launches, nil
}
