package health

import (
	"cmp"
	"slices"
	"time"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

const (
	maxUnregistered = 100
	maxUnreadyNames = 20
)

// survey is a snapshot of a group, counted.
type survey struct {
	census
	Group
	// leaving counts the nodes that are already outside the target.
	leaving int32
	// draining counts the places in the target that only a draining instance holds, and stuck those held past the timeout.
	draining, stuck int32
	// waiting holds every instance without a Node, oldest first.
	waiting []v1alpha1.UnregisteredInstance
	// starting holds when each node that has not started was asked for.
	starting []time.Time
	// listed holds, by id, the instances that were waiting in the last status.
	listed map[string]v1alpha1.UnregisteredInstance
}

// short is how many nodes have yet to arrive. One that is on its way out cannot stand in for them.
func (s *survey) short() int32 { return s.Target - (s.Provisioned() - s.leaving) }

// awaited is the part of short that the source can be expected to fill now.
func (s *survey) awaited() int32 { return s.short() - s.draining }

func (t *Tracker) survey(group *Group) *survey {
	s := &survey{Group: *group, listed: map[string]v1alpha1.UnregisteredInstance{}}
	for _, entry := range t.status.UnregisteredInstances {
		s.listed[entry.ID] = entry
	}
	if s.Deleting {
		s.Target = 0
	}
	var nodeless []Instance
	newcomers := t.newcomers(group)
	for _, instance := range group.Instances {
		if instance.Node == nil {
			if !instance.Leaving {
				nodeless = append(nodeless, instance)
			}
			continue
		}
		node := *instance.Node
		if instance.Leaving {
			node.Deleting = true
			s.leaving++
		}
		if agelessUnready(instance) && newcomers > 0 {
			node.Created, node.Starting = t.status.ScaleUp.Request.Start.Time, true
			newcomers--
		}
		if s.add(node, t.limits.Startup, &t.clock) {
			s.starting = append(s.starting, cmp.Or(instance.Created, node.Created))
		}
	}
	slices.Sort(s.unready)
	t.date(s, nodeless)
	t.countDraining(s)
	return s
}

func agelessUnready(instance Instance) bool {
	return instance.Node != nil && !instance.Node.Ready && instance.Node.Created.IsZero()
}

// newcomers is for a source that only counts its nodes. Those that turn up unready during a scale-up are taken to be starting.
func (t *Tracker) newcomers(group *Group) int32 {
	if request := t.status.ScaleUp.Request; request == nil || t.status.Nodes == nil || t.overdue(request.Start.Time) {
		return 0
	}
	fresh := -t.status.Nodes.Unready
	for _, instance := range group.Instances {
		if agelessUnready(instance) {
			fresh++
		}
	}
	return min(fresh, t.increase())
}

// date works out since when each instance has had no Node.
func (t *Tracker) date(s *survey, nodeless []Instance) {
	slices.SortFunc(nodeless, func(a, b Instance) int { return cmp.Compare(a.ID, b.ID) })
	omitted := t.status.UnregisteredOmitted
	for _, instance := range nodeless {
		since := t.clock.now
		if known, listed := s.listed[instance.ID]; listed {
			since = known.Since.Time
		} else if omitted > 0 && t.status.UnregisteredOmittedSince != nil && !instance.NeverJoined {
			// Status does not name those past the cap, so as many unlisted instances share their time.
			since = t.status.UnregisteredOmittedSince.Time
			omitted--
		}
		// An old instance that turns up without a Node may have only just lost it.
		trusted := instance.NeverJoined || t.status.Target == nil || !t.overdue(instance.Created)
		if trusted && !instance.Created.IsZero() && instance.Created.Before(since) {
			since = instance.Created
		}
		entry := v1alpha1.UnregisteredInstance{ID: instance.ID, Since: stamp(since), Reason: instance.Reason, LaunchFailed: instance.LaunchFailed}
		s.waiting = append(s.waiting, entry)
		if t.overdue(entry.Since.Time) {
			s.LongUnregistered++
		} else {
			s.Unregistered++
			t.clock.after(entry.Since.Add(t.limits.Provisioning))
		}
	}
	slices.SortStableFunc(s.waiting, func(a, b v1alpha1.UnregisteredInstance) int { return a.Since.Compare(b.Since.Time) })
}

func (t *Tracker) overdue(since time.Time) bool {
	return since.Add(t.limits.Provisioning).Before(t.clock.now)
}

// shown is the part of waiting that status lists.
func (s *survey) shown() []v1alpha1.UnregisteredInstance {
	return s.waiting[:min(len(s.waiting), maxUnregistered)]
}

func (s *survey) store(status *v1alpha1.NodeGroupStatus) {
	status.Target, status.Bounds, status.Nodes = new(s.Target), s.Bounds, new(s.NodeCounts)
	status.Upcoming = max(0, s.Target-s.Ready-s.Unready-s.LongUnregistered)
	status.UnreadyNodes = s.unready[:min(len(s.unready), maxUnreadyNames)]
	status.ScaleDown.Candidates = s.candidates
	status.UnregisteredInstances = s.shown()
	status.UnregisteredOmitted, status.UnregisteredOmittedSince = int32(len(s.waiting)-len(s.shown())), nil
	if status.UnregisteredOmitted > 0 {
		status.UnregisteredOmittedSince = &s.waiting[len(s.waiting)-1].Since
	}
}
