package groups

import (
	"context"
	"reflect"
	"slices"
	"sync/atomic"
	"time"

	"github.com/nodegate/nodegate/controllers/leader"
	"github.com/nodegate/nodegate/internal/cloud"
)

const (
	// New monitors that come within this time share a round.
	leastPause = time.Second
	// A failed round is tried again this many times sooner.
	retriesPerInterval = 3
)

// AutoScalingOptions say which Auto Scaling groups to read, and how often.
type AutoScalingOptions struct {
	Cloud *cloud.Client
	Nodes Nodes
	// A group with any of TagKeys is discovered.
	TagKeys  []string
	Interval time.Duration
	// Monitored names the groups that have a monitor, tagged or not.
	Monitored func(context.Context) ([]string, error)
	// DiscoveryChanged is called when Discovery has a new answer.
	DiscoveryChanged func()
}

// AutoScaling is the source of Auto Scaling groups. It asks AWS about all of them together, in rounds.
type AutoScaling struct {
	AutoScalingOptions
	last  atomic.Pointer[round]
	early chan struct{}
}

// round is what AWS said. It is not changed once it is stored.
type round struct {
	groups  map[string]answer
	groupOf map[string]string
	// discovery is the failure of the search by tag.
	discovery error
	// historyAskedAt says whose turn it is.
	historyAskedAt map[string]time.Time
	done, failed   bool
}

// answer has no group and no error if the group does not exist.
type answer struct {
	group       *cloud.AutoScalingGroup
	err         error
	launches    []cloud.GroupLaunch
	launchesErr error
}

// NewAutoScaling calls nobody until Watch.
func NewAutoScaling(opts AutoScalingOptions) *AutoScaling {
	a := &AutoScaling{AutoScalingOptions: opts, early: make(chan struct{}, 1)}
	a.last.Store(&round{})
	return a
}

// Discovery returns the failure of the last search by tag, or ErrPending before the first.
func (a *AutoScaling) Discovery() error {
	if last := a.last.Load(); last.done {
		return last.discovery
	}
	return ErrPending
}

func (a *AutoScaling) hurry() {
	select {
	case a.early <- struct{}{}:
	default:
	}
}

// Watch starts the rounds.
func (a *AutoScaling) Watch(ctx context.Context, changed func(Ref)) error {
	go func() {
		for leader.Await(ctx) {
			before := a.last.Load()
			after := a.poll(ctx, before)
			if ctx.Err() != nil {
				// A shutdown is not an outage, and must not be stored as one.
				return
			}
			a.last.Store(after)
			// Whoever still lacks an answer asks again.
			select {
			case <-a.early:
			default:
			}
			if !before.done || !reflect.DeepEqual(before.discovery, after.discovery) {
				a.DiscoveryChanged()
			}
			for name, answer := range after.groups {
				if old, known := before.groups[name]; !known || !reflect.DeepEqual(old, answer) {
					changed(scalingRef(name))
				}
			}
			if !a.pause(ctx, after.failed) {
				return
			}
		}
	}()
	return nil
}

func (a *AutoScaling) pause(ctx context.Context, failed bool) (resumed bool) {
	interval := a.Interval
	if failed {
		interval /= retriesPerInterval
	}
	due := time.After(interval)
	select {
	case <-ctx.Done():
	case <-due:
	case <-a.early:
		select {
		case <-ctx.Done():
		case <-due:
		case <-time.After(leastPause):
		}
	}
	return ctx.Err() == nil
}

func (a *AutoScaling) poll(ctx context.Context, before *round) *round {
	r := &round{groups: map[string]answer{}, groupOf: map[string]string{}, historyAskedAt: map[string]time.Time{}, done: true}
	if len(a.TagKeys) > 0 {
		var tagged []cloud.AutoScalingGroup
		tagged, r.discovery = a.Cloud.GroupsTagged(ctx, a.TagKeys)
		r.add(tagged)
	}
	// Only an answer by name shows that a group is gone: a listing can miss one between its pages.
	names, err := a.Monitored(ctx)
	names = slices.DeleteFunc(names, func(name string) bool { return r.groups[name].group != nil })
	slices.Sort(names)
	var named []cloud.AutoScalingGroup
	if err == nil && len(names) > 0 {
		if err = r.discovery; err == nil {
			named, err = a.Cloud.GroupsNamed(ctx, slices.Compact(names))
		}
	}
	for _, name := range names {
		r.groups[name] = answer{err: err}
	}
	r.add(named)
	r.failed = err != nil
	a.addHistories(ctx, r, before)
	return r
}

func (r *round) add(groups []cloud.AutoScalingGroup) {
	for i := range groups {
		group := &groups[i]
		r.groups[group.Name] = answer{group: group}
		for _, instance := range group.Instances {
			r.groupOf[instance.ID] = group.Name
		}
	}
}
