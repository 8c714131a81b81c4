package health

import "github.com/nodegate/nodegate/apis/v1alpha1"

// countDraining leaves out the draining instances that a scale-down or a surge has made spare.
func (t *Tracker) countDraining(s *survey) {
	var all, inTime int32
	for _, instance := range s.Instances {
		if instance.DrainingSince.IsZero() || t.failedArrival(instance) {
			continue
		}
		all++
		if since := stamp(instance.DrainingSince).Time; !t.overdue(since) {
			inTime++
			t.clock.after(since.Add(t.limits.Provisioning))
		}
	}
	vacant := max(0, s.short()-s.NotStarted-int32(len(s.waiting)))
	s.draining = min(all, vacant)
	s.stuck = max(0, s.draining-inTime)
}

// failedArrival holds for an instance that a health check has given up on. To excuse it would finish the scale-up that it failed.
func (t *Tracker) failedArrival(instance Instance) bool {
	young := instance.DrainingSince.Sub(instance.Created) <= t.limits.Provisioning
	return instance.NeverJoined || young && (instance.Node == nil || !instance.Node.Ready)
}

// coverDrained expects a replacement from the moment that a draining instance has gone, which is before its source makes one.
func (t *Tracker) coverDrained(s *survey) {
	if uncovered := s.awaited() - s.NotStarted - t.increase(); uncovered > 0 && t.status.Reason == v1alpha1.ReasonNodesDraining {
		t.requestScaleUp(uncovered, t.clock.now)
	}
}
