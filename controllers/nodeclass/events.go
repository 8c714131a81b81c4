package nodeclass

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/controllers/conditions"
	"github.com/nodegate/nodegate/internal/condition"
	"github.com/nodegate/nodegate/internal/nodeclass"
)

// change is a status that was just written, and the one that it replaced.
type change struct {
	events        conditions.Announcer
	before, after *v1alpha1.NodeClassStatus
}

func announce(events conditions.Announcer, before, after *v1alpha1.NodeClassStatus) {
	c := change{events, before, after}
	c.announceHealth()
	c.announceDoubts()
	c.announceLifecycle()
}

func (c change) of(conditionType string) (was, is metav1.Condition) {
	return condition.Get(c.before.Conditions, conditionType), condition.Get(c.after.Conditions, conditionType)
}

func (c change) announceHealth() {
	readinessMoved := conditions.Transitioned(c.of(v1alpha1.ConditionReady)) || c.before.Reason != c.after.Reason
	cause, unready := nodeclass.Unready(c.after)
	switch {
	case !readinessMoved, cause.Reason == v1alpha1.ReasonLaunchCheckPending:
	case unready:
		c.events.Warning(cause.Reason, cause.Type+" is "+string(cause.Status)+": "+cause.Message)
	case len(c.before.Conditions) > 0: // A healthy start is no news, and each Event is a write.
		c.events.Normal(v1alpha1.ConditionReady, "Everything that the class selects was found")
	}

	// Where a failure or its end also moved Ready, that Event has told the story.
	switch was, is := c.of(v1alpha1.ConditionSynced); {
	case was.Status == is.Status:
	case is.Status == metav1.ConditionFalse && (!readinessMoved || cause.Reason != is.Reason):
		c.events.Warning(is.Reason, "Status may be out of date: "+is.Message)
	case was.Status == metav1.ConditionFalse && !readinessMoved:
		c.events.Normal(v1alpha1.ConditionSynced, "AWS is answering again")
	}
}

// announceDoubts tells of what is amiss but leaves the class ready.
func (c change) announceDoubts() {
	for _, check := range c.after.Checks {
		known := slices.ContainsFunc(c.before.Checks, func(old v1alpha1.Check) bool { return old.Name == check.Name && old.Result == check.Result })
		if check.Result == v1alpha1.CheckWarning && !known {
			c.events.Warning(check.Reason, check.Message)
		}
	}
	was, is := c.of(v1alpha1.ConditionValidationSucceeded)
	if was.Reason != is.Reason && (is.Reason == v1alpha1.ReasonLaunchCheckInconclusive || is.Reason == v1alpha1.ReasonDryRunIgnored) {
		c.events.Warning(is.Reason, is.Message)
	}
}

func (c change) announceLifecycle() {
	switch was, is := c.of(v1alpha1.ConditionAMIsDeprecated); {
	case !conditions.Transitioned(was, is):
	case is.Status == metav1.ConditionTrue:
		c.events.Warning(is.Reason, is.Message)
	case was.Status == metav1.ConditionTrue && is.Reason == v1alpha1.ReasonNotDeprecated:
		c.events.Normal(is.Reason, "No selected AMI is deprecated any more")
	case is.Reason == v1alpha1.ReasonDeprecationApproaching:
		c.events.Warning(is.Reason, is.Message)
	}
	if release := c.after.NewerRelease; release != "" && release != c.before.NewerRelease {
		c.events.Normal(v1alpha1.ReasonNewerRelease, "The pinned alias has a newer release: "+release)
	}
}
