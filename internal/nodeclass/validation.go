package nodeclass

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/condition"
	"github.com/nodegate/nodegate/internal/rules"
)

const (
	validation           = v1alpha1.ConditionValidationSucceeded
	awaitingDependencies = "Awaiting AMI, Instance Profile, Security Group, and Subnet resolution"
)

// LaunchVerdict is what dry runs say of a class. Its Question is filled in here.
type LaunchVerdict struct {
	Outcome
	// Pending says that there is no verdict yet. A Message says why.
	Pending bool
}

// LaunchWaived is the verdict on every class while the launch check is off.
var LaunchWaived = LaunchVerdict{Outcome: Outcome{Ready: true, Reason: v1alpha1.ReasonDryRunDisabled}}

// validate sets ValidationSucceeded. A fault that is certain comes before a lookup that is pending.
func (d *draft) validate(resolution *Resolution) {
	denials := slices.DeleteFunc(d.judged.Unworkable(), d.leftToAWS)
	tagDenials := slices.DeleteFunc(slices.Clone(denials), func(f rules.Finding) bool { return !strings.HasPrefix(f.Rule, "tags.") })
	failed := slices.IndexFunc(d.status.Checks, func(c v1alpha1.Check) bool { return c.Result == v1alpha1.CheckFailed })
	dependency, waiting := condition.Cause(d.status.Conditions, lookupConditions...)
	switch {
	case len(tagDenials) > 0:
		d.conditions.Set(validation, metav1.ConditionFalse, v1alpha1.ReasonTagValidationFailed, rules.Summarize(tagDenials))
	case len(denials) > 0 && dependency.Status != metav1.ConditionFalse:
		d.conditions.Set(validation, metav1.ConditionFalse, v1alpha1.ReasonInvalidSpec, rules.Summarize(denials))
	case waiting:
		d.conditions.Set(validation, dependency.Status, v1alpha1.ReasonDependenciesNotReady, awaitingDependencies)
	case failed >= 0:
		d.conditions.Set(validation, metav1.ConditionFalse, d.status.Checks[failed].Reason, d.status.Checks[failed].Message)
	default:
		d.checkLaunch(resolution)
	}
}

// unresolvableAMIRules deny a term because it should find no image.
var unresolvableAMIRules = []string{"ami.alias-version", "ami.owner-malformed", "ami.parameter-malformed"}

// leftToAWS holds for a denial of what a selector finds. That is for AWS to say, and the selector's own condition has its answer.
func (d *draft) leftToAWS(f rules.Finding) bool {
	return strings.HasPrefix(f.Rule, "selector.") ||
		slices.Contains(unresolvableAMIRules, f.Rule) && d.conditions.Get(v1alpha1.ConditionAMIsReady).Status == metav1.ConditionTrue
}

// checkLaunch lets the last verdict on the same spec stand until the next arrives,
// so that a new AMI, an annotation, a restart or turning the check on does not make Ready flicker.
func (d *draft) checkLaunch(resolution *Resolution) {
	launched := *d.class.Spec
	launched.UserData = nil
	question := Digest(launched)

	verdict := LaunchWaived
	if d.class.Launch != nil {
		verdict = d.class.Launch(resolution)
	}
	switch last := d.class.Last.Lookup(validation); {
	case !verdict.Pending:
		verdict.Question = question
		d.settle(validation, verdict.Outcome)
	case last.Answered == question:
		d.conditions.Keep(validation)
		d.status.Lookups = append(d.status.Lookups, last)
	default:
		d.conditions.Set(validation, metav1.ConditionUnknown, v1alpha1.ReasonLaunchCheckPending,
			cmp.Or(verdict.Message, "The dry runs are waiting for their turn"))
	}
}

// Complete reports whether every lookup has just found what a launch needs.
func (r *Resolution) Complete() bool {
	return r.AMIs.Ready && r.Subnets.Ready && r.SecurityGroups.Ready && r.Identity.Ready
}
