package cloud

import (
	"context"
	"iter"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// SubnetSelector finds subnets as an ImageSelector finds images.
type SubnetSelector struct {
	ID   string
	Tags map[string]string
}

func (s SubnetSelector) search() search { return newSearch(s.ID, "", nil, s.Tags) }

// Subnet is a VPC subnet.
type Subnet struct {
	ID, VPCID, Zone, ZoneID string
	// FreeAddresses counts IPv4 addresses, so it is zero where IPv6Only is set.
	FreeAddresses int32
	IPv6Only      bool
}

// Subnets answers each selector with its subnets, sorted by id.
func (c *Client) Subnets(ctx context.Context, after time.Time, selectors ...SubnetSelector) []Answer[[]Subnet] {
	return c.subnets.get(ctx, after, searchesOf(selectors)...)
}

func subnetCatalog(api *ec2.Client) catalog[Subnet] {
	return catalog[Subnet]{
		action: describeSubnets, idFilter: "subnet-id",
		list: func(ctx context.Context, _ []string, filters []types.Filter) iter.Seq2[listed[Subnet], error] {
			pages := ec2.NewDescribeSubnetsPaginator(paged(api.DescribeSubnets), &ec2.DescribeSubnetsInput{Filters: filters, MaxResults: aws.Int32(pageSize)})
			return eachListed(ctx, pages, func(page *ec2.DescribeSubnetsOutput) []types.Subnet { return page.Subnets }, listedSubnet)
		},
	}
}

func listedSubnet(in types.Subnet) listed[Subnet] {
	return listed[Subnet]{labelsOf(in.SubnetId, nil, in.Tags), Subnet{
		ID:            aws.ToString(in.SubnetId),
		VPCID:         aws.ToString(in.VpcId),
		Zone:          aws.ToString(in.AvailabilityZone),
		ZoneID:        aws.ToString(in.AvailabilityZoneId),
		FreeAddresses: aws.ToInt32(in.AvailableIpAddressCount),
		IPv6Only:      aws.ToBool(in.Ipv6Native),
	}}
}

// SecurityGroupSelector finds security groups as an ImageSelector finds images.
type SecurityGroupSelector struct {
	ID, Name string
	Tags     map[string]string
}

func (s SecurityGroupSelector) search() search { return newSearch(s.ID, s.Name, nil, s.Tags) }

// SecurityGroup is a VPC security group.
type SecurityGroup struct{ ID, Name, VPCID string }

// SecurityGroups answers each selector with its groups, sorted by id.
func (c *Client) SecurityGroups(ctx context.Context, after time.Time, selectors ...SecurityGroupSelector) []Answer[[]SecurityGroup] {
	return c.groups.get(ctx, after, searchesOf(selectors)...)
}

func securityGroupCatalog(api *ec2.Client) catalog[SecurityGroup] {
	return catalog[SecurityGroup]{
		action: describeSecurityGroups, idFilter: "group-id", nameFilter: "group-name",
		list: func(ctx context.Context, _ []string, filters []types.Filter) iter.Seq2[listed[SecurityGroup], error] {
			pages := ec2.NewDescribeSecurityGroupsPaginator(paged(api.DescribeSecurityGroups), &ec2.DescribeSecurityGroupsInput{Filters: filters, MaxResults: aws.Int32(pageSize)})
			groups := func(page *ec2.DescribeSecurityGroupsOutput) []types.SecurityGroup { return page.SecurityGroups }
			return eachListed(ctx, pages, groups, listedSecurityGroup)
		},
	}
}

func listedSecurityGroup(in types.SecurityGroup) listed[SecurityGroup] {
	return listed[SecurityGroup]{labelsOf(in.GroupId, in.GroupName, in.Tags), SecurityGroup{
		ID: aws.ToString(in.GroupId), Name: aws.ToString(in.GroupName), VPCID: aws.ToString(in.VpcId),
	}}
}
