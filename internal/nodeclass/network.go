package nodeclass

import (
	"context"
	"maps"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/cloud"
	"github.com/nodegate/nodegate/internal/rules"
)

var (
	subnetSelector = selector{
		"spec.subnetSelectorTerms", v1alpha1.ReasonSubnetsNotFound, "No subnet was found",
	}
	securityGroupSelector = selector{
		"spec.securityGroupSelectorTerms", v1alpha1.ReasonSecurityGroupsNotFound, "No security group was found",
	}
)

// networkTerm reads a term as Karpenter does: the id hides the name, and the name hides the tags.
// What remains of an empty tags map selects everything.
func networkTerm(index int, id, name *string, tags map[string]string) (t term, query cloud.SecurityGroupSelector, known bool) {
	switch {
	case ptr.Deref(id, "") != "":
		return term{index, "id " + rules.Quote(*id)}, cloud.SecurityGroupSelector{ID: *id}, true
	case ptr.Deref(name, "") != "":
		return term{index, "name " + rules.Quote(*name)}, cloud.SecurityGroupSelector{Name: *name}, true
	case len(tags) > 0:
		return term{index, describeTags(tags)}, cloud.SecurityGroupSelector{Tags: tags}, true
	default:
		return term{index, describeTags(tags)}, cloud.SecurityGroupSelector{ID: "*"}, tags != nil
	}
}

func (r *Resolver) subnets(ctx context.Context, request *Request) Subnets {
	written := request.Spec.SubnetSelectorTerms
	s := &search{selector: subnetSelector, question: Digest(written)}
	var terms []term
	var queries []cloud.SubnetSelector
	for i, w := range withinLimit(s, written) {
		if t, query, known := networkTerm(i, w.ID, nil, w.Tags); known {
			terms, queries = append(terms, t), append(queries, cloud.SubnetSelector{ID: query.ID, Tags: query.Tags})
		} else {
			s.blank(i)
		}
	}
	found := union(s, terms, r.Cloud.Subnets(ctx, request.FreshAfter, queries...), func(s cloud.Subnet) string { return s.ID })

	outcome, from := s.conclude(len(found) > 0, len(request.Karpenter.Subnets) > 0)
	result := Subnets{Outcome: outcome}
	switch from {
	case fromAWS:
		result.Items = found
	case fromKarpenter:
		// Karpenter orders subnets by free addresses, which would churn status.
		byID := map[string]cloud.Subnet{}
		for _, subnet := range request.Karpenter.Subnets {
			byID[subnet.ID] = cloud.Subnet{ID: subnet.ID, Zone: subnet.Zone, ZoneID: subnet.ZoneID}
		}
		result.Items = inKeyOrder(byID)
	}
	return result
}

func (r *Resolver) securityGroups(ctx context.Context, request *Request) SecurityGroups {
	written := request.Spec.SecurityGroupSelectorTerms
	s := &search{selector: securityGroupSelector, question: Digest(written)}
	var terms []term
	var queries []cloud.SecurityGroupSelector
	for i, w := range withinLimit(s, written) {
		if t, query, known := networkTerm(i, w.ID, w.Name, w.Tags); known {
			terms, queries = append(terms, t), append(queries, query)
		} else {
			s.blank(i)
		}
	}
	answers := r.Cloud.SecurityGroups(ctx, request.FreshAfter, queries...)
	found := union(s, terms, answers, func(g cloud.SecurityGroup) string { return g.ID })

	outcome, from := s.conclude(len(found) > 0, len(request.Karpenter.SecurityGroups) > 0)
	result := SecurityGroups{Outcome: outcome}
	switch from {
	case fromAWS:
		result.Items = found
	case fromKarpenter:
		for _, group := range request.Karpenter.SecurityGroups {
			result.Items = append(result.Items, cloud.SecurityGroup{ID: group.ID, Name: group.Name})
		}
	}
	return result
}

func (s Subnets) api() (subnets []v1alpha1.Subnet) {
	for _, subnet := range s.Items {
		subnets = append(subnets, v1alpha1.Subnet{ID: subnet.ID, Zone: subnet.Zone, ZoneID: subnet.ZoneID})
	}
	return subnets
}

func (g SecurityGroups) api() (groups []v1alpha1.SecurityGroup) {
	for _, group := range g.Items {
		groups = append(groups, v1alpha1.SecurityGroup{ID: group.ID, Name: group.Name})
	}
	return groups
}

// union lists what any term matched, once each and by id.
func union[T any](s *search, terms []term, answers []cloud.Answer[[]T], id func(T) string) []T {
	byID := map[string]T{}
	for i, answer := range answers {
		if answered(s, terms[i], answer) && len(answer.Value) == 0 {
			s.miss(terms[i], "matches nothing")
		}
		for _, item := range answer.Value {
			byID[id(item)] = item
		}
	}
	return inKeyOrder(byID)
}

func inKeyOrder[T any](byID map[string]T) []T {
	items := make([]T, 0, len(byID))
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		items = append(items, byID[id])
	}
	return items
}
