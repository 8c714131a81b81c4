package nodeclass

import (
	"context"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/condition"
	"github.com/nodegate/nodegate/internal/policy"
	"github.com/nodegate/nodegate/internal/rules"
	classrules "github.com/nodegate/nodegate/internal/rules/nodeclass"
)

const maxListedResources = 100

var (
	lookupConditions = []string{
		v1alpha1.ConditionAMIsReady, v1alpha1.ConditionSubnetsReady,
		v1alpha1.ConditionSecurityGroupsReady, v1alpha1.ConditionInstanceProfileReady,
	}
	readyConditions = slices.Concat(lookupConditions, []string{v1alpha1.ConditionValidationSucceeded})
)

// Class is a Request, with what a whole status needs besides.
type Class struct {
	Request

	// Object is the class as the user wrote it.
	Object metav1.Object
	// Policies may be nil. Subject is the class as they see it.
	Policies *policy.Set
	Subject  policy.Object
	// Generation is that of the object which holds the status.
	Generation int64
	// Last is the status to carry on from, and may be empty. It is not changed.
	Last v1alpha1.NodeClassStatus
	// Launch is asked once everything else has passed. Nil turns the launch check off.
	Launch func(*Resolution) LaunchVerdict
}

// Assessment is all that is known of a class.
type Assessment struct {
	Status *v1alpha1.NodeClassStatus
	// Due is when the status may next change by itself, or zero for never.
	Due time.Time
	// Judged has every finding, of which the status lists the first.
	Judged rules.Result
}

// Assess resolves a class into its whole status. If the context has ended, the answer is meaningless.
func (r *Resolver) Assess(ctx context.Context, class Class) Assessment {
	class.hold = hold{age: class.Policies.Hold(class.Subject, class.Now), last: &class.Last}
	status := class.Last.DeepCopy()
	if value, asked := class.Object.GetAnnotations()[v1alpha1.AnnotationRecheck]; !asked {
		status.RecheckDigest = ""
	} else if digest := Digest(value); digest != status.RecheckDigest {
		status.RecheckDigest, class.FreshAfter = digest, class.Now
	}
	status.ObservedGeneration, status.Lookups, status.Checks = class.Generation, nil, nil

	d := &draft{class: &class, status: status, conditions: condition.Edit(&status.Conditions, class.Generation, class.Now)}
	d.fill(r.resolveAll(ctx, &class.Request))
	return Assessment{status, d.due, d.judged}
}

// Unready returns the condition that is the root cause while Ready is not True.
func Unready(status *v1alpha1.NodeClassStatus) (cause metav1.Condition, found bool) {
	return condition.Cause(status.Conditions, readyConditions...)
}

// draft turns the last status into the next, in memory.
type draft struct {
	class      *Class
	status     *v1alpha1.NodeClassStatus
	conditions condition.Editor
	failures   []error
	judged     rules.Result
	due        time.Time
}

func (d *draft) fill(found *evidence) {
	status := d.status
	status.KubernetesVersion = ""
	if kubernetes := d.class.KubernetesVersion(); kubernetes != nil {
		status.KubernetesVersion = kubernetes.String()
	}
	d.setSelected(found.Resolution)
	d.setNewerRelease(found)
	d.setChecks(found)

	d.judge()
	d.validate(found.Resolution)

	d.conditions.SetReady(readyConditions...)
	cause, _ := Unready(status)
	status.Reason = cause.Reason
	d.setDeprecation()
	d.setSynced()
}

// judge takes the images from status, so that what is said of them outlasts an outage of AWS.
func (d *draft) judge() {
	class := d.class
	class.Subject.AMIs = d.status.AMIs
	d.judged = class.Policies.Judge(class.Subject, classrules.Rules.Check(&class.Input), class.Now)
	d.status.Audit = d.judged.Audit(class.Object)
	for _, birthday := range class.Policies.Birthdays(class.Subject, class.Now) {
		d.wakeAt(birthday)
	}
}

func (d *draft) setSelected(resolution *Resolution) {
	status := d.status
	if d.settle(v1alpha1.ConditionAMIsReady, resolution.AMIs.Outcome) {
		status.AMIs, status.HeldAMIs = resolution.AMIs.Items, resolution.AMIs.Held
		for _, held := range status.HeldAMIs {
			d.wakeAt(held.Until.Time)
		}
	}
	if d.settle(v1alpha1.ConditionSubnetsReady, resolution.Subnets.Outcome) {
		status.Subnets, status.SubnetsOmitted = condition.Capped(resolution.Subnets.api(), maxListedResources)
	}
	if d.settle(v1alpha1.ConditionSecurityGroupsReady, resolution.SecurityGroups.Outcome) {
		status.SecurityGroups, status.SecurityGroupsOmitted = condition.Capped(resolution.SecurityGroups.api(), maxListedResources)
	}
	if d.settle(v1alpha1.ConditionInstanceProfileReady, resolution.Identity.Outcome) {
		status.InstanceProfile = resolution.Identity.InstanceProfile
	}
	status.AMICount = int32(len(status.AMIs))
}

// wakeAt asks for another look no later than the given time. Zero asks for nothing.
func (d *draft) wakeAt(at time.Time) {
	d.due = earliest(d.due, at)
}
