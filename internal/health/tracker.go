package health

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/condition"
)

// Tracker moves one group's status on to one moment, in memory.
type Tracker struct {
	status     *v1alpha1.NodeGroupStatus
	limits     Limits
	clock      alarm
	conditions condition.Editor
	news       News
}

// News is what happened to a group's scale-ups in one evaluation.
type News struct {
	// Requested is the increase of a request that was opened.
	Requested int32
	Finished  bool
	Failures  []v1alpha1.ScaleUpFailure
}

// Track edits the status of an object of the given generation.
func Track(status *v1alpha1.NodeGroupStatus, generation int64, limits Limits, now time.Time) *Tracker {
	now = stamp(now).Time
	status.ObservedGeneration = generation
	return &Tracker{status: status, limits: limits, clock: alarm{now: now}, conditions: condition.Edit(&status.Conditions, generation, now)}
}

// News says what the evaluation found.
func (t *Tracker) News() News { return t.news }

// Due is when the same snapshot would next give another status. It is zero for never.
func (t *Tracker) Due() time.Time { return t.clock.next }

// Observe evaluates a snapshot. The class is nil if the group names none.
func (t *Tracker) Observe(group *Group, class *Class) {
	s := t.survey(group)
	t.expire()
	t.inferScaleUp(s)
	t.inferScaleDown(s)
	t.settle(s)
	if t.inferFailures(s) {
		t.coverArrivals(s)
	}
	t.conclude(s, class)
}

// Missing says that the group does not exist. What was remembered of it goes too.
func (t *Tracker) Missing(message string) {
	*t.status = v1alpha1.NodeGroupStatus{ObservedGeneration: t.status.ObservedGeneration, Conditions: t.status.Conditions}
	t.setReady(metav1.ConditionFalse, v1alpha1.ReasonSourceNotFound, message)
	t.conditions.Set(v1alpha1.ConditionHealthy, metav1.ConditionFalse, v1alpha1.ReasonSourceNotFound, message)
	t.conditions.Set(v1alpha1.ConditionSynced, metav1.ConditionTrue, "", "")
}

// Stale says that the group cannot be seen. The counts stay as they were, and no timer runs out.
func (t *Tracker) Stale(reason, cause string) {
	message := "The group has not been seen yet: " + cause
	if t.status.Target != nil {
		message = "The counts are the last that were seen, and may be stale: " + cause
	}
	t.setReady(metav1.ConditionUnknown, v1alpha1.ReasonStale, message)
	t.conditions.Set(v1alpha1.ConditionHealthy, metav1.ConditionUnknown, v1alpha1.ReasonStale, message)
	t.conditions.Set(v1alpha1.ConditionSynced, metav1.ConditionFalse, reason, cause)
}

func (t *Tracker) conclude(s *survey, class *Class) {
	status, now := t.status, t.clock.now
	s.store(status)
	status.NodeClass = class.link(s.Instances)
	t.measure(s)
	t.judge(s, class)
	t.conditions.Set(v1alpha1.ConditionSynced, metav1.ConditionTrue, "", "")

	state := v1alpha1.ScaleUpNoActivity
	switch {
	case status.ScaleUp.Request != nil:
		state = v1alpha1.ScaleUpInProgress
	case t.conditions.Get(v1alpha1.ConditionHealthy).Status != metav1.ConditionTrue:
		state = v1alpha1.ScaleUpUnhealthy
	case t.backedOff():
		state = v1alpha1.ScaleUpBackoff
	}
	moveTo(&status.ScaleUp.Activity, state, now)
	moveTo(&status.ScaleDown.Activity, scaleDownState(s.candidates), now)
	t.setAlarms()
}

// measure holds the group's size against what its target and open requests explain.
func (t *Tracker) measure(s *survey) {
	status := t.status
	size := v1alpha1.SizeRange{Min: max(0, s.Target-s.LongUnregistered-t.increase()), Max: s.Target + s.Surge}
	for _, request := range status.ScaleDown.Requests {
		size.Max += request.Decrease
	}
	status.AcceptableSize = &size

	switch known := status.IncorrectSize; {
	case size.Min <= s.Registered && s.Registered <= size.Max:
		status.IncorrectSize = nil
	case known == nil || known.Expected != s.Target || known.Current != s.Registered:
		status.IncorrectSize = &v1alpha1.IncorrectSize{Expected: s.Target, Current: s.Registered, Since: stamp(t.clock.now)}
	}
}
