package conditions

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/condition"
	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/topology"
)

// Draft edits what the reports on Cluster API's objects share.
type Draft struct {
	condition.Editor
	status *v1alpha1.ReportStatus
}

// NewDraft starts a report's status with the findings on its source.
func NewDraft(status *v1alpha1.ReportStatus, report, source metav1.Object, findings rules.Result, now time.Time) Draft {
	d := Draft{condition.Edit(&status.Conditions, report.GetGeneration(), now), status}
	status.ObservedGeneration, status.SourceGeneration, status.Audit = report.GetGeneration(), source.GetGeneration(), findings.Audit(source)
	if denials := findings.Unworkable(); len(denials) > 0 {
		d.Set(v1alpha1.ConditionValidationSucceeded, metav1.ConditionFalse, v1alpha1.ReasonInvalidSpec, rules.Summarize(denials))
	} else {
		d.Set(v1alpha1.ConditionValidationSucceeded, metav1.ConditionTrue, "", "The built-in rules deny nothing")
	}
	return d
}

// SetResolved takes nil for a blueprint that is whole.
func (d Draft) SetResolved(unresolved *topology.UnresolvedError) {
	switch {
	case unresolved == nil:
		d.Set(v1alpha1.ConditionBlueprintResolved, metav1.ConditionTrue, "", "Every template of the class was found")
	case unresolved.Worst().Missing():
		d.Set(v1alpha1.ConditionBlueprintResolved, metav1.ConditionFalse, unresolved.Worst().Reason,
			"Cluster API reconciles no Cluster of the class until these are mended: "+unresolved.Error())
	default:
		d.Set(v1alpha1.ConditionBlueprintResolved, metav1.ConditionUnknown, unresolved.Worst().Reason, unresolved.Error())
	}
}

// Finish folds the conditions into Ready and the reason that kubectl prints.
func (d Draft) Finish(dependencies ...string) {
	d.SetReady(dependencies...)
	cause, _ := condition.Cause(d.status.Conditions, dependencies...)
	d.status.Reason = cause.Reason
}

// Transitions announces each fault, its end, and a healthy condition's new reason. A healthy start is no news.
func (a Announcer) Transitions(before, after []metav1.Condition) {
	for _, is := range after {
		switch was := condition.Get(before, is.Type); {
		case is.Type == v1alpha1.ConditionReady, !Transitioned(was, is):
		case is.Status == metav1.ConditionFalse, is.Reason == v1alpha1.ReasonForbidden, is.Reason == v1alpha1.ReasonReadFailed:
			a.Warning(is.Reason, is.Message)
		case is.Status == metav1.ConditionTrue && was.Status != metav1.ConditionUnknown:
			a.Normal(is.Reason, is.Message)
		}
	}
}
