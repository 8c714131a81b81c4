// Package condition sets conditions in memory, folds them into Ready, and cuts what is too long for status.
package condition

import (
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

// Reasons of a Ready condition that is not True.
const (
	ReasonUnhealthyDependents   = "UnhealthyDependents"
	ReasonReconcilingDependents = "ReconcilingDependents"
)

const maxMessageBytes = 4096

// Editor edits an object's conditions in memory.
type Editor struct {
	conditions *[]metav1.Condition
	generation int64
	now        metav1.Time
}

// Edit stamps what it sets with the object's generation and, on a change of status, with now.
func Edit(conditions *[]metav1.Condition, generation int64, now time.Time) Editor {
	return Editor{conditions, generation, metav1.NewTime(now).Rfc3339Copy()}
}

// Get returns a copy of a condition. One that was never set is Unknown.
func (e Editor) Get(conditionType string) metav1.Condition {
	return Get(*e.conditions, conditionType)
}

// Set adds or replaces a condition. An empty reason stands for the condition's type.
func (e Editor) Set(conditionType string, status metav1.ConditionStatus, reason, message string) {
	if reason == "" {
		reason = conditionType
	}
	meta.SetStatusCondition(e.conditions, metav1.Condition{
		Type: conditionType, Status: status, Reason: reason, Message: Clip(message, maxMessageBytes),
		ObservedGeneration: e.generation, LastTransitionTime: e.now,
	})
}

// Keep says that a condition still holds at this generation.
func (e Editor) Keep(conditionType string) {
	if kept := meta.FindStatusCondition(*e.conditions, conditionType); kept != nil {
		kept.ObservedGeneration = e.generation
	}
}

// SetReady sets Ready to the worst of its dependencies, and names each that is not True.
func (e Editor) SetReady(dependencies ...string) {
	var unhealthy []string
	for _, dependency := range dependencies {
		if status := e.Get(dependency).Status; status != metav1.ConditionTrue {
			unhealthy = append(unhealthy, dependency+"="+string(status))
		}
	}
	status, reason := metav1.ConditionTrue, ""
	if cause, found := Cause(*e.conditions, dependencies...); found {
		status, reason = cause.Status, ReasonReconcilingDependents
		if status == metav1.ConditionFalse {
			reason = ReasonUnhealthyDependents
		}
	}
	e.Set(v1alpha1.ConditionReady, status, reason, strings.Join(unhealthy, ", "))
}

// Get returns a copy of a condition. One that was never set is Unknown, with no reason.
func Get(conditions []metav1.Condition, conditionType string) metav1.Condition {
	if found := meta.FindStatusCondition(conditions, conditionType); found != nil {
		return *found
	}
	return metav1.Condition{Type: conditionType, Status: metav1.ConditionUnknown}
}

// Cause is the first of the given conditions that is False, or else the first that is Unknown.
func Cause(conditions []metav1.Condition, types ...string) (cause metav1.Condition, found bool) {
	for _, status := range []metav1.ConditionStatus{metav1.ConditionFalse, metav1.ConditionUnknown} {
		for _, conditionType := range types {
			if condition := Get(conditions, conditionType); condition.Status == status {
				return condition, true
			}
		}
	}
	return metav1.Condition{}, false
}

// Clip shortens a text, between characters, to what the API server takes.
func Clip(text string, maxBytes int) string {
	const ellipsis = "…"
	if len(text) <= maxBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxBytes-len(ellipsis)], "") + ellipsis
}

// Capped cuts a list for status, and counts what it left out.
func Capped[T any](items []T, limit int) (shown []T, omitted int32) {
	shown = items[:min(len(items), limit)]
	return shown, int32(len(items) - len(shown))
}
