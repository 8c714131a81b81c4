package awssim

import "fmt"

// DiscoveryTag is the tag key, valued with the cluster's name, on what SeedAccount makes.
const DiscoveryTag = "karpenter.sh/discovery"

var zoneLetters = []string{"a", "b", "c"}

// Account is what SeedAccount made.
type Account struct {
	Cluster         Cluster
	Subnets         []Subnet
	SecurityGroups  []SecurityGroup
	Role            Role
	InstanceProfile InstanceProfile
}

// SeedAccount makes an EKS cluster and all that its nodes need except images:
// a subnet in each of three zones, two security groups, a role, a profile and instance types.
func (s *Server) SeedAccount(clusterName, kubernetesVersion string) Account {
	tags := func(name string) map[string]string {
		return map[string]string{DiscoveryTag: clusterName, "Name": name}
	}
	a := Account{
		Cluster: Cluster{Name: clusterName, Version: kubernetesVersion, VPCID: VPCID, ServiceIPv4CIDR: "10.100.0.0/16"},
		Role:    Role{Name: "KarpenterNodeRole-" + clusterName},
	}
	a.InstanceProfile = InstanceProfile{Name: "KarpenterNodeInstanceProfile-" + clusterName, Role: a.Role.Name}
	for i, zone := range zoneLetters {
		name := clusterName + "-private-" + zone
		subnet := Subnet{
			ID: ID("subnet", name), Zone: Region + zone, CIDR: fmt.Sprintf("10.0.%d.0/20", 16*i),
			FreeAddresses: 4000 - 100*i, Tags: tags(name),
		}
		a.Subnets = append(a.Subnets, subnet.withDefaults())
		a.Cluster.SubnetIDs = append(a.Cluster.SubnetIDs, subnet.ID)
	}
	for _, name := range []string{clusterName + "-cluster", clusterName + "-node"} {
		a.SecurityGroups = append(a.SecurityGroups, SecurityGroup{ID: ID("sg", name), Name: name, VPCID: VPCID, Tags: tags(name)})
	}
	a.Cluster.SecurityGroupID = a.SecurityGroups[0].ID

	s.PutCluster(a.Cluster)
	s.PutSubnet(a.Subnets...)
	s.PutSecurityGroup(a.SecurityGroups...)
	s.PutRole(a.Role)
	s.PutInstanceProfile(a.InstanceProfile)
	s.SeedInstanceTypes()
	return a
}
