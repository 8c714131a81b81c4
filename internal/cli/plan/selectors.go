package plan

import (
	"context"
	"slices"
	"time"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/impact"
	"github.com/nodegate/nodegate/internal/karpenter"
	"github.com/nodegate/nodegate/internal/nodeclass"
	classrules "github.com/nodegate/nodegate/internal/rules/nodeclass"
)

// askAWS fills in what the edit's selectors find, and returns a note for each lookup that settled nothing.
func (p *nodeClassPlanner) askAWS(ctx context.Context, edit *impact.NodeClassEdit, inUse karpenter.EC2NodeClassStatus) []string {
	before, _ := p.selected(ctx, edit.Before)
	after, notes := p.selected(ctx, edit.After)
	isInUse := func(found v1alpha1.Subnet) bool {
		return slices.ContainsFunc(inUse.Subnets, func(used v1alpha1.Subnet) bool { return used.ID == found.ID })
	}
	if len(inUse.Subnets) > 0 && !slices.ContainsFunc(before.Subnets, isInUse) {
		return append(notes, "AWS did not show the subnets that the class uses now, so the credentials may be for another account or region")
	}
	edit.SelectedBefore, edit.SelectedAfter = before, after
	return notes
}

func (p *nodeClassPlanner) selected(ctx context.Context, spec *impact.OpenSpec) (selected impact.Selected, notes []string) {
	found := p.resolver().Resolve(ctx, &nodeclass.Request{
		Input: classrules.Input{Spec: &spec.NodeClassSpec, ClusterVersion: p.cluster.KubernetesVersion()},
		Now:   time.Now(),
	})
	for _, outcome := range []nodeclass.Outcome{found.AMIs.Outcome, found.Subnets.Outcome, found.SecurityGroups.Outcome} {
		if outcome.Err != nil {
			notes = append(notes, "AWS gave no answer: "+outcome.Err.Error())
		} else if !outcome.Ready {
			notes = append(notes, outcome.Message)
		}
	}
	selected.AMIs = found.AMIs.Items
	for _, subnet := range found.Subnets.Items {
		selected.Subnets = append(selected.Subnets, v1alpha1.Subnet{ID: subnet.ID, Zone: subnet.Zone})
	}
	for _, group := range found.SecurityGroups.Items {
		selected.SecurityGroups = append(selected.SecurityGroups, v1alpha1.SecurityGroup{ID: group.ID})
	}
	return selected, slices.Compact(notes)
}
