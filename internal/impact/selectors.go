package impact

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

// Selected is what a spec's selectors find in AWS. A list is empty where AWS has not said.
type Selected struct {
	AMIs           []v1alpha1.AMI
	Subnets        []v1alpha1.Subnet
	SecurityGroups []v1alpha1.SecurityGroup
}

// cause is a changed field, with the nodes that it is certain to replace and those that it may.
// A nil function stands for no node.
type cause struct {
	path             string
	certain, perhaps func(node) bool
	// open says that the field may replace any node at all.
	open bool
}

func everyNode(node) bool { return true }

func (e *NodeClassEdit) selectorCauses(nodes *Nodes) []cause {
	a, b := &e.Before.NodeClassSpec, &e.After.NodeClassSpec
	var causes []cause
	if !sameTerms(a.AMISelectorTerms, b.AMISelectorTerms) {
		causes = append(causes, amiCause(e.SelectedAfter.AMIs, nodes))
	}
	if !eachIn(a.CapacityReservationSelectorTerms, b.CapacityReservationSelectorTerms, deepEqual) {
		causes = append(causes, cause{path: "spec.capacityReservationSelectorTerms", perhaps: func(n node) bool { return n.reserved }})
	}
	if !sameTerms(a.SecurityGroupSelectorTerms, b.SecurityGroupSelectorTerms) {
		causes = append(causes, groupCause(e.SelectedBefore.SecurityGroups, e.SelectedAfter.SecurityGroups))
	}
	// A node stays as long as its own subnet is selected, so more subnets replace nothing.
	if !eachIn(a.SubnetSelectorTerms, b.SubnetSelectorTerms, subnetsWithin) {
		causes = append(causes, subnetCause(e.SelectedBefore.Subnets, e.SelectedAfter.Subnets))
	}
	return causes
}

func sameTerms[T any](a, b []T) bool { return eachIn(a, b, deepEqual) && eachIn(b, a, deepEqual) }

// subnetsWithin reports whether the wider term finds at least the narrow one's subnets.
func subnetsWithin(narrow, wider v1alpha1.SubnetSelectorTerm) bool {
	if narrow.ID != nil || wider.ID != nil {
		return ptr.Equal(narrow.ID, wider.ID)
	}
	for key, value := range wider.Tags {
		if had, ok := narrow.Tags[key]; !ok || (value != had && value != "*") {
			return false
		}
	}
	return true
}

func amiCause(after []v1alpha1.AMI, nodes *Nodes) cause {
	c := cause{path: "spec.amiSelectorTerms", open: len(after) == 0}
	switch {
	case c.open:
	case nodes.count(func(n node) bool { return n.image != "" }).Nodes == 0:
		// Some NodeClaims lack an image while they launch. When all do, their status is more likely missing.
		c.perhaps = everyNode
	default:
		c.certain = func(n node) bool { return n.leaves(after) }
	}
	return c
}

// An instance must have exactly the selected groups, so even an added one replaces every node.
func groupCause(before, after []v1alpha1.SecurityGroup) cause {
	c := cause{path: "spec.securityGroupSelectorTerms", open: len(before) == 0 || len(after) == 0}
	sameID := func(a, b v1alpha1.SecurityGroup) bool { return a.ID == b.ID }
	if !c.open && !sameItems(before, after, sameID) {
		c.certain = everyNode
	}
	return c
}

// A NodeClaim shows its zone and not its subnet, so a zone that keeps some of its subnets stays in doubt.
func subnetCause(before, after []v1alpha1.Subnet) cause {
	c := cause{path: "spec.subnetSelectorTerms", open: len(before) == 0 || len(after) == 0}
	if c.open {
		return c
	}
	keeping, losing := sets.New[string](), sets.New[string]()
	for _, subnet := range before {
		if slices.ContainsFunc(after, func(s v1alpha1.Subnet) bool { return s.ID == subnet.ID }) {
			keeping.Insert(subnet.Zone)
		} else {
			losing.Insert(subnet.Zone)
		}
	}
	c.certain = func(n node) bool { return len(keeping) == 0 || (losing.Has(n.zone) && !keeping.Has(n.zone)) }
	c.perhaps = func(n node) bool { return losing.Has(n.zone) || (n.zone == "" && len(losing) > 0) }
	return c
}
