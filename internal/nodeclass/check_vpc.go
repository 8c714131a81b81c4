package nodeclass

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/cloud"
)

// maxGroups is the most that a network interface can have. It keeps one class from flooding EC2.
const maxGroups = 16

// associations asks only about groups that are foreign to a subnet, so a usual class costs no call.
func (r *Resolver) associations(ctx context.Context, request *Request, selected *Resolution) map[string]cloud.Answer[*cloud.Associations] {
	if _, lacks := lacking(selected.Subnets.Outcome, selected.SecurityGroups.Outcome); lacks {
		return nil
	}
	var foreign []string
	for _, group := range selected.SecurityGroups.Items {
		if len(foreign) < maxGroups && slices.ContainsFunc(selected.Subnets.Items, func(s cloud.Subnet) bool { return s.VPCID != group.VPCID }) {
			foreign = append(foreign, group.ID)
		}
	}
	answers := map[string]cloud.Answer[*cloud.Associations]{}
	for i, answer := range r.Cloud.Associations(ctx, request.FreshAfter, foreign...) {
		answers[foreign[i]] = answer
	}
	return answers
}

// checkVPC holds each subnet against every group, since a node gets them all.
func checkVPC(found *evidence) judgement {
	j, lacks := lacking(found.Subnets.Outcome, found.SecurityGroups.Outcome)
	if !lacks {
		j = gradeSubnets(found.Subnets.Items, v1alpha1.ReasonVPCMismatch, "Select subnets and security groups of one VPC", found.unusableGroup)
	}
	for _, group := range slices.Sorted(maps.Keys(found.associations)) {
		answer := found.associations[group]
		j.expires = earliest(j.expires, answer.Expires)
		if isOutage(answer.Err) {
			j.err = answer.Err
		}
		if answer.Err != nil && !cloud.Unimplemented(answer.Err) {
			j = j.doubted()
			j.message += ", unless the group is associated with that VPC: " + answer.Err.Error()
			break
		}
	}
	return j.about(found.Subnets.Question, found.SecurityGroups.Question)
}

// unusableGroup says which group cannot be used in the subnet, or is "".
func (e *evidence) unusableGroup(subnet cloud.Subnet) string {
	for _, group := range e.SecurityGroups.Items {
		associated := e.associations[group.ID].Value
		if group.VPCID != subnet.VPCID && (associated == nil || !slices.Contains(associated.VPCIDs, subnet.VPCID)) {
			return fmt.Sprintf("is in %s, but %s is in %s", subnet.VPCID, group.ID, group.VPCID)
		}
	}
	return ""
}
