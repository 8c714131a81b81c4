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
		if delta := s.Target - *t.status.Target; delta < 0 || s.short() > 0 {
			t.requestScaleUp(delta, t.startOf(s))
		}
		// Nodes can arrive after their request has timed out, or between two snapshots.
		joined := s.Ready > was.Ready && s.Ready+s.Unready > was.Ready+was.Unready
		if joined && s.short() <= 0 && t.status.ScaleUp.Backoff != nil {
			t.finish()
		}
	}
	t.coverArrivals(s)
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
			// One that is too old to be remembered would be new each time.
			at := stamp(launch.Time.Time).Time
			if at.After(known) && !t.overdue(at) && now.Sub(at) < t.limits.BackoffReset {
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

// inferAbandoned counts an instance that went before it registered as a failure.
// The fall of the target has already taken it out of the request.
func (t *Tracker) inferAbandoned(s *survey) {
	if len(s.listed) == 0 {
		return
	}
	alive := map[string]bool{}
	for _, instance := range s.Instances {
		alive[instance.ID] = instance.Node != nil || !instance.Leaving
	}
	for _, entry := range t.status.UnregisteredInstances {
		timedOut := slices.ContainsFunc(t.status.ScaleUp.Failures, func(f v1alpha1.ScaleUpFailure) bool {
			return f.Reason == v1alpha1.FailureTimeout && f.Time.After(entry.Since.Time)
		})
		// After a long absence of ours, it may as well have served and retired.
		recent := !t.overdue(entry.Since.Add(t.limits.Provisioning))
		if !alive[entry.ID] && !entry.LaunchFailed && !timedOut && recent {
			t.fail(v1alpha1.FailureAbandoned, entry.ID+" was deleted before it registered", t.clock.now)
		}
	}
}
