package awssim

import (
	"cmp"
	"net/http"
	"slices"
)

// Cluster is an EKS cluster.
type Cluster struct {
	Name string
	// Version is major.minor.
	Version string
	// VPCID defaults to the constant VPCID.
	VPCID           string
	ServiceIPv4CIDR string
	ServiceIPv6CIDR string
	SubnetIDs       []string
	// SecurityGroupID is the group that EKS made for the cluster.
	SecurityGroupID string
}

// PutCluster adds clusters, or replaces those of the same name.
func (s *Server) PutCluster(clusters ...Cluster) {
	s.update(func() {
		for _, c := range clusters {
			c.SubnetIDs = slices.Clone(c.SubnetIDs)
			s.clusters[c.Name] = c
		}
	})
}

// RemoveCluster deletes clusters.
func (s *Server) RemoveCluster(names ...string) {
	s.update(func() {
		for _, name := range names {
			delete(s.clusters, name)
		}
	})
}

type clusterJSON struct {
	Name     string `json:"name"`
	ARN      string `json:"arn"`
	Version  string `json:"version"`
	Status   string `json:"status"`
	Endpoint string `json:"endpoint"`
	VPC      struct {
		ID              string   `json:"vpcId"`
		SubnetIDs       []string `json:"subnetIds,omitempty"`
		SecurityGroupID string   `json:"clusterSecurityGroupId,omitempty"`
	} `json:"resourcesVpcConfig"`
	Network struct {
		IPFamily string `json:"ipFamily"`
		IPv4CIDR string `json:"serviceIpv4Cidr,omitempty"`
		IPv6CIDR string `json:"serviceIpv6Cidr,omitempty"`
	} `json:"kubernetesNetworkConfig"`
}

func (s *Server) describeCluster(r Request) (any, *apiError) {
	name := r.Params.Get("Name")
	c, ok := s.clusters[name]
	if !ok {
		return nil, refusal(http.StatusNotFound, "ResourceNotFoundException", "No cluster found for name: %s.", name)
	}
	found := clusterJSON{
		Name: name, ARN: "arn:aws:eks:" + Region + ":" + AccountID + ":cluster/" + name,
		Version: c.Version, Status: "ACTIVE", Endpoint: "https://" + digest(name) + ".eks.invalid",
	}
	found.VPC.ID, found.VPC.SubnetIDs, found.VPC.SecurityGroupID = cmp.Or(c.VPCID, VPCID), c.SubnetIDs, c.SecurityGroupID
	found.Network.IPFamily, found.Network.IPv4CIDR, found.Network.IPv6CIDR = "ipv4", c.ServiceIPv4CIDR, c.ServiceIPv6CIDR
	if c.ServiceIPv6CIDR != "" {
		found.Network.IPFamily = "ipv6"
	}
	return struct {
		Cluster clusterJSON `json:"cluster"`
	}{found}, nil
}
