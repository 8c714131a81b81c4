package nodegroup

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/controllers/conditions"
	"github.com/nodegate/nodegate/internal/condition"
	"github.com/nodegate/nodegate/internal/health"
	"github.com/nodegate/nodegate/internal/impact"
)

const (
	reasonScaleUpStarted  = "ScaleUpStarted"
	reasonScaleUpFinished = "ScaleUpFinished"
	reasonScaleUpTimedOut = "ScaleUpTimedOut"
	reasonUnhealthy       = "Unhealthy"
)

func announce(events conditions.Announcer, before, after *v1alpha1.NodeGroupStatus, news health.News) {
	if news.Requested > 0 && after.ScaleUp.Request != nil {
		events.Normal(reasonScaleUpStarted, "Waiting for "+impact.Plural(int(news.Requested), "node"))
	}
	if news.Finished {
		events.Normal(reasonScaleUpFinished, "The group has reached its target")
	}
	if len(news.Failures) > 0 {
		failure, reason := news.Failures[len(news.Failures)-1], v1alpha1.ReasonScaleUpFailed
		if failure.Reason == v1alpha1.FailureTimeout {
			reason = reasonScaleUpTimedOut
		}
		events.Warning(reason, failure.Reason+": "+failure.Message)
	}

	was, is := condition.Get(before.Conditions, v1alpha1.ConditionReady), condition.Get(after.Conditions, v1alpha1.ConditionReady)
	switch {
	case !conditions.Transitioned(was, is), is.Reason == v1alpha1.ReasonScaleUpFailed && len(news.Failures) > 0:
	case health.StandingOf(after) <= health.Unknown:
		events.Warning(is.Reason, is.Message)
	case was.Reason != "" && health.StandingOf(before) <= health.Unknown:
		events.Normal(is.Reason, is.Message)
	}
	if is.Reason != v1alpha1.ReasonSourceNotFound {
		announceHealth(events, before.Conditions, after.Conditions)
	}
}

func announceHealth(events conditions.Announcer, before, after []metav1.Condition) {
	switch was, is := condition.Get(before, v1alpha1.ConditionHealthy), condition.Get(after, v1alpha1.ConditionHealthy); {
	case is.Status == metav1.ConditionFalse && was.Status != metav1.ConditionFalse:
		events.Warning(reasonUnhealthy, is.Message)
	case is.Status == metav1.ConditionTrue && was.Status == metav1.ConditionFalse:
		events.Normal(v1alpha1.ConditionHealthy, is.Message)
	}
}

func announceFleet(events conditions.Announcer, before, after []metav1.Condition) {
	announceHealth(events, before, after)
	switch was, is := condition.Get(before, v1alpha1.ConditionReady), condition.Get(after, v1alpha1.ConditionReady); {
	case is.Status == was.Status:
	case is.Status == metav1.ConditionFalse:
		events.Warning(is.Reason, is.Message)
	case was.Status == metav1.ConditionFalse && is.Status == metav1.ConditionTrue:
		events.Normal(is.Reason, is.Message)
	}
}
