package main

import (
	"fmt"
	"maps"
	"time"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/nodegate/nodegate/test/awssim"
)

const clusterName = "demo"

const accountGuide = `The simulated account, in us-west-2, holds:

  subnets, groups   tagged karpenter.sh/discovery: demo
  role              KarpenterNodeRole-demo
  instanceProfile   KarpenterNodeInstanceProfile-demo
  aliases           al2023@v20250915, bottlerocket@v1.49.0, and @latest of each family
  own images        platform-node-v1 (deprecated), -v2 (in two weeks) and -v3, tagged team: platform
  ssmParameter      /platform/node-image
  kmsKeyID          alias/aws/ebs, alias/platform-nodes
`

// seedAccount dates what deprecates from today, so that the demo does not age.
func seedAccount(aws *awssim.Server, kubernetes *version.Version) error {
	account := aws.SeedAccount(clusterName, kubernetes.String())
	// The tags that eksctl and EKS add, which many manifests select by.
	for _, subnet := range account.Subnets {
		maps.Copy(subnet.Tags, map[string]string{"kubernetes.io/cluster/" + clusterName: "shared", "kubernetes.io/role/internal-elb": "1"})
		aws.PutSubnet(subnet)
	}
	group := account.SecurityGroups[0]
	maps.Copy(group.Tags, map[string]string{"kubernetes.io/cluster/" + clusterName: "owned", "aws:eks:cluster-name": clusterName})
	aws.PutSecurityGroup(group)

	aws.PutKey(
		awssim.Key{ID: "0a1b2c3d-0000-4000-8000-000000000001", Aliases: []string{"alias/aws/ebs"}},
		awssim.Key{ID: "0a1b2c3d-0000-4000-8000-000000000002", Aliases: []string{"alias/platform-nodes"}},
	)

	today := time.Now().UTC().Truncate(24 * time.Hour)
	seedOwnImages(aws, today)
	// A LaunchClass may name another version than this cluster's.
	for minor := kubernetes.Minor() - 4; minor <= kubernetes.Minor()+1; minor++ {
		for _, release := range releases(minor, today) {
			release.KubernetesVersion = fmt.Sprintf("1.%d", minor)
			release.Deprecates = release.Created.AddDate(2, 0, 0)
			if _, err := aws.PublishRelease(release); err != nil {
				return err
			}
		}
	}
	return nil
}

const lastMinorOfAL2 = 32

// releases lists each family's releases, oldest first.
func releases(minor uint, today time.Time) []awssim.Release {
	older, latest := today.AddDate(-1, 0, 0), today.AddDate(0, 0, -7)
	all := []awssim.Release{
		{Family: "al2023", Version: "v20250915", Created: older},
		{Family: "al2023", Version: latest.Format("v20060102"), Created: latest},
		{Family: "bottlerocket", Version: "v1.49.0", Created: older},
		{Family: "bottlerocket", Version: "v1.50.0", Created: latest},
	}
	for _, family := range []string{"windows2019", "windows2022", "windows2025"} {
		all = append(all, awssim.Release{Family: family, Version: latest.Format("2006.01.02"), Created: latest})
	}
	if minor <= lastMinorOfAL2 {
		all = append(all, awssim.Release{Family: "al2", Version: "v20250915", Created: older})
	}
	return all
}

func seedOwnImages(aws *awssim.Server, today time.Time) {
	image := func(name string, monthsOld int, deprecates time.Time) awssim.Image {
		return awssim.Image{
			ID: awssim.ID("ami", name), Name: name, Created: today.AddDate(0, -monthsOld, 0), Deprecates: deprecates,
			Tags: map[string]string{"Name": name, "team": "platform", awssim.DiscoveryTag: clusterName},
		}
	}
	current := image("platform-node-v3", 1, time.Time{})
	aws.PutImage(image("platform-node-v1", 14, today.AddDate(0, -2, 0)), image("platform-node-v2", 11, today.AddDate(0, 0, 14)), current)
	aws.PutParameter(awssim.Parameter{Name: "/platform/node-image", Value: current.ID})
}
