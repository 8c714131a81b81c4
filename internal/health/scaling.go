package health

import (
	"fmt"
	"slices"
	"time"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

// MaxFailures is how many failures a status holds.
const MaxFailures = 10

const maxScaleDownRequests = 10

func (t *Tracker) increase() int32 {
	if request := t.status.ScaleUp.Request; request != nil {
		return request.Increase
	}
	return 0
}

// requestScaleUp changes the group's one request. Only more nodes restart its clock.
func (t *Tracker) requestScaleUp(delta int32, start time.Time) {
	up := &t.status.ScaleUp
	switch increase := t.increase() + delta; {
	case increase <= 0:
		up.Request = nil
	case delta > 0:
		if up.Request == nil {
			t.news.Requested = delta
		}
		up.Request = &v1alpha1.ScaleUpRequest{Increase: increase, Start: stamp(start), Due: stamp(start.Add(t.limits.Provisioning))}
	default:
		up.Request.Increase = increase
	}
}

func (t *Tracker) requestScaleDown(decrease int32, due time.Time) {
	down := &t.status.ScaleDown
	if last := len(down.Requests) - 1; last+1 >= maxScaleDownRequests || (last >= 0 && down.Requests[last].Due.Time.Equal(due)) {
		decrease += down.Requests[last].Decrease
		down.Requests = down.Requests[:last]
	}
	down.Requests = append(down.Requests, v1alpha1.ScaleDownRequest{Decrease: decrease, Due: stamp(due)})
}

// settle ends the request if it has succeeded or, failing that, timed out.
func (t *Tracker) settle(s *survey) {
	up := &t.status.ScaleUp
	if up.Request == nil {
		return
	}
	// The timeout may have been edited since the request was opened.
	up.Request.Due = stamp(up.Request.Start.Add(t.limits.Provisioning))
	switch {
	case s.awaited() <= 0:
		t.finish()
	case t.overdue(up.Request.Start.Time):
		up.Request = nil
		t.fail(v1alpha1.FailureTimeout,
			fmt.Sprintf("%s did not arrive within %s", count(s.awaited(), "node"), t.limits.Provisioning), t.clock.now)
	}
}

func (t *Tracker) finish() {
	up := &t.status.ScaleUp
	up.Request, up.Backoff, up.LastFinished = nil, nil, new(stamp(t.clock.now))
	t.news.Finished = true
}

// fail records a failure and backs off. The backoff doubles only if the last one had run out.
func (t *Tracker) fail(reason, message string, at time.Time) {
	up, failure := &t.status.ScaleUp, v1alpha1.ScaleUpFailure{Reason: reason, Message: message, Time: stamp(at)}
	t.news.Failures = append(t.news.Failures, failure)
	up.Failures = append(up.Failures, failure)
	slices.SortStableFunc(up.Failures, func(a, b v1alpha1.ScaleUpFailure) int { return a.Time.Compare(b.Time.Time) })
	up.Failures = up.Failures[max(0, len(up.Failures)-MaxFailures):]

	since, length := t.lastFailure(), t.limits.InitialBackoff
	if last := up.Backoff; last != nil {
		if length = last.Until.Sub(last.Since.Time); !since.Before(last.Until.Time) {
			length *= 2
		}
	}
	length = min(length, t.limits.MaxBackoff)
	up.Backoff = &v1alpha1.Backoff{Since: stamp(since), Until: stamp(since.Add(length))}
}

// lastFailure is zero if none is remembered.
func (t *Tracker) lastFailure() time.Time {
	failures := t.status.ScaleUp.Failures
	if len(failures) == 0 {
		return time.Time{}
	}
	return failures[len(failures)-1].Time.Time
}

func (t *Tracker) backedOff() bool {
	backoff := t.status.ScaleUp.Backoff
	return backoff != nil && t.clock.now.Before(backoff.Until.Time)
}

// expire forgets old failures, and the scale-downs that are due.
func (t *Tracker) expire() {
	up, down, now := &t.status.ScaleUp, &t.status.ScaleDown, t.clock.now
	if !now.Before(t.lastFailure().Add(t.limits.BackoffReset)) {
		up.Backoff, up.Failures = nil, nil
	}
	down.Requests = slices.DeleteFunc(down.Requests, func(r v1alpha1.ScaleDownRequest) bool { return !r.Due.After(now) })
}

func (t *Tracker) setAlarms() {
	up := &t.status.ScaleUp
	if up.Request != nil {
		t.clock.after(up.Request.Due.Time)
	}
	if up.Backoff != nil {
		t.clock.at(up.Backoff.Until.Time)
	}
	t.clock.at(t.lastFailure().Add(t.limits.BackoffReset))
	for _, request := range t.status.ScaleDown.Requests {
		t.clock.at(request.Due.Time)
	}
}
