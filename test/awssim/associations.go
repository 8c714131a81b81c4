package awssim

// association lets a security group be used in another VPC than its own.
type association struct {
	GroupID string `xml:"groupId"`
	VPCID   string `xml:"vpcId"`
	State   string `xml:"state"`
}

// AssociateSecurityGroup sets the state, such as "associated", of a group's association with a VPC.
func (s *Server) AssociateSecurityGroup(group, vpc, state string) {
	a := association{GroupID: group, VPCID: vpc, State: state}
	s.update(func() { s.associations.put(group+"/"+vpc, a, nil, a) })
}

var associationDescriber = describer[association]{
	set: "securityGroupVpcAssociationSet", pageSizes: pageSizes{5, 1000},
	attributes: attributes[association]{
		"group-id": func(a *association) string { return a.GroupID },
		"state":    func(a *association) string { return a.State },
	},
}

func (s *Server) describeAssociations(r Request) (any, *apiError) {
	return associationDescriber.describe(&s.associations, r, s.paging)
}
