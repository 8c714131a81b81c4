package nodeclass

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/controllers/conditions"
)

// announce records at most one Event each for readiness, for AWS's health and for deprecation.
func announce(events conditions.Announcer, before, after *v1alpha1.NodeClassStatus) {
	both := func(condition string) (was, is metav1.Condition) {
		return conditions.Get(before.Conditions, condition), conditions.Get(after.Conditions, condition)
	}

	wasReady, ready := both(v1alpha1.ConditionReady)
	readinessMoved := conditions.Transitioned(wasReady, ready) || before.Reason != after.Reason
	cause, unready := conditions.Cause(after.Conditions, readyConditions...)
	switch {
	case readinessMoved && unready:
		events.Warning(cause.Reason, cause.Type+" is "+string(cause.Status)+": "+cause.Message)
	case readinessMoved:
		events.Normal(v1alpha1.ConditionReady, "Everything that the class selects was found")
	}

	// Where a failure or its end also moved Ready, that Event has told the story.
	switch was, is := both(v1alpha1.ConditionSynced); {
	case was.Status == is.Status:
	case is.Status == metav1.ConditionFalse && (!readinessMoved || cause.Reason != is.Reason):
		events.Warning(is.Reason, "Status may be out of date: "+is.Message)
	case was.Status == metav1.ConditionFalse && !readinessMoved:
		events.Normal(v1alpha1.ConditionSynced, "AWS is answering again")
	}

	switch was, is := both(v1alpha1.ConditionAMIsDeprecated); {
	case !conditions.Transitioned(was, is):
	case is.Status == metav1.ConditionTrue:
		events.Warning(is.Reason, is.Message)
	case was.Status == metav1.ConditionTrue && is.Reason == v1alpha1.ReasonNotDeprecated:
		events.Normal(is.Reason, "No selected AMI is deprecated any more")
	}
}
