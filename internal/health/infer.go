package health

import (
	"slices"
	"time"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

// A scaler knows its own requests. An observer infers them, from how a snapshot differs from the last status.

func (t *Tracker) inferScaleUp(s *survey) {
	if t.status.Target != nil && t.status.Nodes != nil {
		was := t.status.Nodes
		if delta := s.Target - *t.status.Target; delta < 0 || s.awaited() > 0 {
			t.requestScaleUp(delta, t.startOf(s))
		}
		// Nodes can arrive after their request has timed out, or between two snapshots.
		joined := s.Ready > was.Ready && s.Ready+s.Unready > was.Ready+was.Unready
		if joined && s.short() <= 0 && t.status.ScaleUp.Backoff != nil {
			t.finish()
		}
	}
	t.coverArrivals(s)
	t.coverDrained(s)
	if t.status.Target == nil {
		t.coverBirth(s)
	}
}

// coverBirth takes the making of a young group for a scale-up from nothing.
func (t *Tracker) coverBirth(s *survey) {
	start := stamp(s.Created).Time
	uncovered := s.awaited() - t.increase()
	if uncovered <= 0 || t.overdue(start) {
		return
	}
	if request := t.status.ScaleUp.Request; request != nil && request.Start.After(start) {
		start = request.Start.Time
	}
	t.requestScaleUp(uncovered, start)
}

// startOf dates a rise of the target by its newest instance, or else by this sighting.
func (t *Tracker) startOf(s *survey) time.Time {
	if len(s.waiting) > 0 {
		newest := s.waiting[len(s.waiting)-1]
		if _, known := s.listed[newest.ID]; !known {
			return newest.Since.Time
		}
	}
	return t.clock.now
}

// coverArrivals has the request cover young instances that came with no rise of the
// target: replacements, and those that were on their way when the group was first seen.
func (t *Tracker) coverArrivals(s *survey) {
	var starts []time.Time
	for _, entry := range s.waiting {
		if !entry.LaunchFailed {
			starts = append(starts, entry.Since.Time)
		}
	}
	// Later on, a node that looks unstarted may be one that broke young.
	if t.status.Target == nil {
		starts = append(starts, s.starting...)
	}
	starts = slices.DeleteFunc(starts, func(start time.Time) bool {
		return t.overdue(stamp(start).Time) || !start.After(t.lastFailure())
	})
	if uncovered := min(int32(len(starts)), s.short()) - t.increase(); uncovered > 0 {
		t.requestScaleUp(uncovered, slices.MaxFunc(starts, time.Time.Compare))
	}
}

func (t *Tracker) inferScaleDown(s *survey) {
	if s.Registered <= s.Target {
		t.status.ScaleDown.Requests = nil
		return
	}
	going := s.BeingDeleted
	if t.status.Target != nil && t.status.Nodes != nil {
		going = max(*t.status.Target-s.Target, s.BeingDeleted-t.status.Nodes.BeingDeleted)
	}
	unexplained := s.Registered - s.Target
	for _, request := range t.status.ScaleDown.Requests {
		unexplained -= request.Decrease
	}
	if going = min(going, unexplained); going > 0 {
		t.requestScaleDown(going, t.clock.now.Add(t.limits.Provisioning))
	}
}

// inferFailures records the launches that have newly failed, and reports whether there were any.
func (t *Tracker) inferFailures(s *survey) bool {
	if s.Deleting {
		return false
	}
	before, now := len(t.news.Failures), t.clock.now
	if s.short() > 0 {
		known := t.lastLaunchFailure()
		for _, launch := range s.FailedLaunches {
			if at := stamp(launch.Time.Time).Time; at.After(known) && t.wouldRemember(at) {
				t.requestScaleUp(-1, now)
				t.fail(launch.Reason, launch.Message, at)
			}
		}
	}
	for _, entry := range s.shown() {
		if entry.LaunchFailed && !s.listed[entry.ID].LaunchFailed {
			t.requestScaleUp(-1, now)
			t.fail(entry.Reason, entry.ID+" could not be launched", now)
		}
	}
	if s.DropsFailures {
		t.inferAbandoned(s)
	}
	return len(t.news.Failures) > before
}

func (t *Tracker) lastLaunchFailure() time.Time {
	for _, failure := range slices.Backward(t.status.ScaleUp.Failures) {
		if failure.Reason != v1alpha1.FailureTimeout {
			return failure.Time.Time
		}
	}
	return time.Time{}
}
