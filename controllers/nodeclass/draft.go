package nodeclass

import (
	"slices"
	"time"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/controllers/conditions"
	"github.com/nodegate/nodegate/internal/cloud"
	"github.com/nodegate/nodegate/internal/nodeclass"
	"github.com/nodegate/nodegate/internal/rules"
)

const maxListedResources = 100

var (
	lookupConditions = []string{
		v1alpha1.ConditionAMIsReady, v1alpha1.ConditionSubnetsReady,
		v1alpha1.ConditionSecurityGroupsReady, v1alpha1.ConditionInstanceProfileReady,
	}
	readyConditions = slices.Concat(lookupConditions, []string{v1alpha1.ConditionValidationSucceeded})
)

// draft turns the last status into the next, in memory.
type draft struct {
	status     *v1alpha1.NodeClassStatus
	conditions conditions.Editor
	now        time.Time

	lastLookups []v1alpha1.Lookup
	failures    []error
	// due is when the status may next change by itself, or zero for never.
	due time.Time
}

func newDraft(status *v1alpha1.NodeClassStatus, generation int64, now time.Time) *draft {
	d := &draft{status: status, conditions: conditions.Edit(&status.Conditions, generation, now), now: now, lastLookups: status.Lookups}
	status.ObservedGeneration, status.Lookups = generation, nil
	return d
}

func (d *draft) fill(request *nodeclass.Request, resolution *nodeclass.Resolution, findings rules.Result) {
	status := d.status
	status.KubernetesVersion = ""
	if kubernetes := request.KubernetesVersion(); kubernetes != nil {
		status.KubernetesVersion = kubernetes.String()
	}

	if d.settle(v1alpha1.ConditionAMIsReady, resolution.AMIs.Outcome) {
		status.AMIs = resolution.AMIs.Items
	}
	if d.settle(v1alpha1.ConditionSubnetsReady, resolution.Subnets.Outcome) {
		status.Subnets, status.SubnetsOmitted = capped(resolution.Subnets.Items, func(s cloud.Subnet) v1alpha1.Subnet {
			return v1alpha1.Subnet{ID: s.ID, Zone: s.Zone, ZoneID: s.ZoneID}
		})
	}
	if d.settle(v1alpha1.ConditionSecurityGroupsReady, resolution.SecurityGroups.Outcome) {
		status.SecurityGroups, status.SecurityGroupsOmitted = capped(resolution.SecurityGroups.Items, func(g cloud.SecurityGroup) v1alpha1.SecurityGroup {
			return v1alpha1.SecurityGroup{ID: g.ID, Name: g.Name}
		})
	}
	if d.settle(v1alpha1.ConditionInstanceProfileReady, resolution.Identity.Outcome) {
		status.InstanceProfile = resolution.Identity.InstanceProfile
	}
	status.AMICount = int32(len(status.AMIs))

	d.validate(findings)
	d.conditions.SetReady(readyConditions...)
	cause, _ := conditions.Cause(status.Conditions, readyConditions...)
	status.Reason = cause.Reason
	d.setDeprecation()
	d.setSynced()
}

// wakeAt asks for another reconcile no later than the given time. Zero asks for nothing.
func (d *draft) wakeAt(at time.Time) {
	d.due = nodeclass.Earliest(d.due, at)
}

func capped[From, To any](items []From, convert func(From) To) (listed []To, omitted int32) {
	for _, item := range items[:min(len(items), maxListedResources)] {
		listed = append(listed, convert(item))
	}
	return listed, int32(len(items) - len(listed))
}
