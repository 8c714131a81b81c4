package awssim

import (
	"cmp"
	"fmt"
)

// Subnet is a VPC subnet.
type Subnet struct {
	ID string
	// VPCID defaults to the constant VPCID.
	VPCID string
	// Zone defaults to the region's zone "a".
	Zone string
	// ZoneID defaults to "usw2-az1" for zone "a", "usw2-az2" for "b", and so on.
	ZoneID string
	CIDR   string
	// IPv6Only marks a subnet that has no IPv4 addresses to run out of.
	IPv6Only bool
	// FreeAddresses has no default: zero is an exhausted subnet.
	FreeAddresses int
	Tags          map[string]string
}

// SecurityGroup is a security group, without its rules.
type SecurityGroup struct {
	ID   string
	Name string
	// VPCID defaults to the constant VPCID.
	VPCID string
	Tags  map[string]string
}

// PutSubnet adds subnets, or replaces those of the same id.
func (s *Server) PutSubnet(subnets ...Subnet) {
	s.update(func() {
		for _, n := range subnets {
			n = n.withDefaults()
			s.subnets.put(n.ID, n, n.Tags, subnetXML{
				ID: n.ID, State: "available", OwnerID: AccountID, VPCID: n.VPCID, Zone: n.Zone, ZoneID: n.ZoneID,
				CIDR: n.CIDR, IPv6Only: n.IPv6Only, FreeAddresses: n.FreeAddresses, Tags: tagsXML(n.Tags),
			})
		}
	})
}

// RemoveSubnet deletes subnets.
func (s *Server) RemoveSubnet(ids ...string) {
	s.update(func() { s.subnets.remove(ids) })
}

// PutSecurityGroup adds security groups, or replaces those of the same id.
func (s *Server) PutSecurityGroup(groups ...SecurityGroup) {
	s.update(func() {
		for _, g := range groups {
			g.VPCID = cmp.Or(g.VPCID, VPCID)
			s.securityGroups.put(g.ID, g, g.Tags, securityGroupXML{
				ID: g.ID, Name: g.Name, OwnerID: AccountID, VPCID: g.VPCID, Tags: tagsXML(g.Tags),
			})
		}
	})
}

func (n Subnet) withDefaults() Subnet {
	n.VPCID = cmp.Or(n.VPCID, VPCID)
	n.Zone = cmp.Or(n.Zone, Region+"a")
	n.ZoneID = cmp.Or(n.ZoneID, fmt.Sprintf("usw2-az%d", n.Zone[len(n.Zone)-1]-'a'+1))
	return n
}

var subnetDescriber = describer[Subnet]{
	set: "subnetSet", pageSizes: pageSizes{5, 1000},
	idList: "SubnetId", idPrefix: "subnet", notFound: "InvalidSubnetID.NotFound", malformed: "InvalidSubnetID.Malformed",
	attributes: attributes[Subnet]{
		"availability-zone":    func(n *Subnet) string { return n.Zone },
		"availability-zone-id": func(n *Subnet) string { return n.ZoneID },
		"cidr-block":           func(n *Subnet) string { return n.CIDR },
		"state":                func(*Subnet) string { return "available" },
		"subnet-id":            func(n *Subnet) string { return n.ID },
		"vpc-id":               func(n *Subnet) string { return n.VPCID },
	},
}

var securityGroupDescriber = describer[SecurityGroup]{
	set: "securityGroupInfo", pageSizes: pageSizes{5, 1000},
	idList: "GroupId", idPrefix: "sg", notFound: "InvalidGroup.NotFound", malformed: "InvalidGroupId.Malformed",
	attributes: attributes[SecurityGroup]{
		"group-id":   func(g *SecurityGroup) string { return g.ID },
		"group-name": func(g *SecurityGroup) string { return g.Name },
		"vpc-id":     func(g *SecurityGroup) string { return g.VPCID },
	},
}

func (s *Server) describeSubnets(r Request) (any, *apiError) {
	return subnetDescriber.describe(&s.subnets, r, s.paging)
}

func (s *Server) describeSecurityGroups(r Request) (any, *apiError) {
	// GroupNames looks only in the default VPC, which this account lacks.
	if len(r.List("GroupName")) > 0 {
		return nil, errNoDefaultVPC
	}
	return securityGroupDescriber.describe(&s.securityGroups, r, s.paging)
}

var errNoDefaultVPC = badRequest("VPCIdNotSpecified", "No default VPC for this user")

type subnetXML struct {
	ID            string   `xml:"subnetId"`
	State         string   `xml:"state"`
	OwnerID       string   `xml:"ownerId"`
	VPCID         string   `xml:"vpcId"`
	Zone          string   `xml:"availabilityZone"`
	ZoneID        string   `xml:"availabilityZoneId"`
	CIDR          string   `xml:"cidrBlock,omitempty"`
	IPv6Only      bool     `xml:"ipv6Native"`
	FreeAddresses int      `xml:"availableIpAddressCount"`
	Tags          []tagXML `xml:"tagSet>item"`
}

type securityGroupXML struct {
	ID      string   `xml:"groupId"`
	Name    string   `xml:"groupName"`
	OwnerID string   `xml:"ownerId"`
	VPCID   string   `xml:"vpcId"`
	Tags    []tagXML `xml:"tagSet>item"`
}
