package health

import (
	"slices"
	"strings"
	"time"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

// inferAbandoned counts an instance that went before it registered as a failure.
// The fall of the target has already taken it out of the request.
func (t *Tracker) inferAbandoned(s *survey) {
	if len(s.listed) == 0 && len(s.Dropped) == 0 {
		return
	}
	alive := map[string]bool{}
	for _, instance := range s.Instances {
		alive[instance.ID] = instance.Node != nil || !instance.Leaving
	}
	for _, entry := range t.status.UnregisteredInstances {
		// After a long absence of ours, it may as well have served and retired.
		recent := !t.overdue(entry.Since.Add(t.limits.Provisioning))
		if !alive[entry.ID] && !entry.LaunchFailed && entry.Reason != ReasonNodeDeleted && recent {
			t.abandon(entry.ID, entry.Since.Time, t.clock.now)
		}
	}
	for _, dropped := range s.Dropped {
		at := stamp(dropped.Deleted).Time
		if !alive[dropped.ID] && t.wouldRemember(at) {
			t.abandon(dropped.ID, dropped.Created, at)
		}
	}
}

// abandon records a failure, unless the instance has one already: its own, or a timeout that it waited through.
func (t *Tracker) abandon(id string, since, at time.Time) {
	counted := slices.ContainsFunc(t.status.ScaleUp.Failures, func(f v1alpha1.ScaleUpFailure) bool {
		return strings.HasPrefix(f.Message, id+" ") || (f.Reason == v1alpha1.FailureTimeout && f.Time.After(since))
	})
	if !counted {
		t.fail(v1alpha1.FailureAbandoned, id+" was deleted before it registered", at)
	}
}

// wouldRemember is false of a failure too old for status to hold, which would be new each time.
func (t *Tracker) wouldRemember(at time.Time) bool {
	failures := t.status.ScaleUp.Failures
	return !t.overdue(at) && t.clock.now.Sub(at) < t.limits.BackoffReset &&
		(len(failures) < MaxFailures || at.After(failures[0].Time.Time))
}
