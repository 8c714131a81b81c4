package cloud

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
)

// Permission is what AWS said to one read-only call.
type Permission struct {
	Action string
	// Essential is true if no node class resolves without it.
	Essential bool
	Err       error
}

// Probe makes each read-only call once, for something that need not exist. It leaves
// out kms:DescribeKey, which is granted key by key.
func (c *Client) Probe(ctx context.Context) []Permission {
	const absent, suffix = "nodegate-doctor", "-00000000000000000"
	var anyAge time.Time
	calls := []struct {
		action    string
		essential bool
		call      func() error
	}{
		{describeImages, true, func() error { return c.Images(ctx, anyAge, ImageSelector{ID: "ami" + suffix})[0].Err }},
		{describeSubnets, true, func() error { return c.Subnets(ctx, anyAge, SubnetSelector{ID: "subnet" + suffix})[0].Err }},
		{describeSecurityGroups, true, func() error { return c.SecurityGroups(ctx, anyAge, SecurityGroupSelector{ID: "sg" + suffix})[0].Err }},
		{getParameters, true, func() error {
			return c.Parameters(ctx, anyAge, "/aws/service/eks/optimized-ami/1.34/amazon-linux-2023/x86_64/standard/recommended/image_id")[0].Err
		}},
		{describeAssociations, false, func() error { return c.Associations(ctx, anyAge, "sg"+suffix)[0].Err }},
		{getRole, false, func() error { return c.Role(ctx, anyAge, absent).Err }},
		{getInstanceProfile, false, func() error { return c.InstanceProfile(ctx, anyAge, absent).Err }},
		{describeCluster, false, func() error { return c.Cluster(ctx, anyAge, absent).Err }},
		{describeAutoScalingGroups, false, func() error { _, err := c.GroupsNamed(ctx, []string{absent}); return err }},
		{describeScalingActivities, false, func() error { _, err := c.GroupLaunches(ctx, absent); return err }},
	}
	permissions := make([]Permission, len(calls))
	var all sync.WaitGroup
	for i, each := range calls {
		all.Go(func() { permissions[i] = Permission{each.action, each.essential, each.call()} })
	}
	all.Wait()
	return permissions
}

var knownActions = sync.OnceValue(func() []string { return slices.Sorted(maps.Keys(newBuckets(DefaultLaunchRate))) })

// DeniedIn lists the actions whose denial a message in status quotes.
func DeniedIn(message string) []string {
	return slices.DeleteFunc(slices.Clone(knownActions()), func(action string) bool {
		return !strings.Contains(message, (&Error{Kind: Denied, Action: action}).Error())
	})
}

// PolicyFor names the file in config/iam that grants an action.
func PolicyFor(action string) string {
	switch action {
	case assumeRole:
		return "assume-launch-role.json"
	case CreateLaunchTemplate, CreateFleet, RunInstances, describeInstanceTypes, describeLaunchTemplates:
		return "launch-check.json"
	default:
		return "read-only.json"
	}
}
