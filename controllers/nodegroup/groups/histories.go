package groups

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/nodegate/nodegate/internal/cloud"
)

const (
	// Activities cost a call for each group, so groups take turns.
	historiesPerRound = 20
	historyTimeout    = 10 * time.Second
)

// addHistories reads the launches of groups that lack instances, or have one of unknown age without a Node.
func (a *AutoScaling) addHistories(ctx context.Context, r, before *round) {
	var wanted []string
	for name, current := range r.groups {
		if current.group == nil {
			continue
		}
		lacking, nodeless := a.gaps(ctx, current.group)
		if !lacking && !nodeless {
			continue
		}
		old, askedAt := before.groups[name], before.historyAskedAt[name]
		current.launches, current.launchesErr = old.launches, old.launchesErr
		r.groups[name] = current
		if old.group == nil || !slices.Equal(old.group.Instances, current.group.Instances) {
			askedAt = time.Time{}
		}
		if r.historyAskedAt[name] = askedAt; lacking || askedAt.IsZero() || old.launchesErr != nil {
			wanted = append(wanted, name)
		}
	}
	slices.SortFunc(wanted, func(a, b string) int { return r.historyAskedAt[a].Compare(r.historyAskedAt[b]) })
	wanted = wanted[:min(len(wanted), historiesPerRound)]

	ctx, cancel := context.WithTimeout(ctx, historyTimeout)
	defer cancel()
	answers := make([]answer, len(wanted))
	var calls sync.WaitGroup
	for i, name := range wanted {
		answers[i].group = r.groups[name].group
		calls.Go(func() { answers[i].launches, answers[i].launchesErr = a.Cloud.GroupLaunches(ctx, name) })
	}
	calls.Wait()
	for i, name := range wanted {
		r.groups[name], r.historyAskedAt[name] = answers[i], time.Now()
	}
}

func (a *AutoScaling) gaps(ctx context.Context, group *cloud.AutoScalingGroup) (lacking, nodeless bool) {
	wanted, _ := targetInNodes(group)
	for _, instance := range group.Instances {
		phase := phaseOf(instance)
		if phase <= inRepair {
			wanted--
		}
		if phase == serving && !nodeless {
			node, err := a.Nodes.find(ctx, instance.ID)
			nodeless = err == nil && node == nil
		}
	}
	return wanted > 0 && !group.Deleting, nodeless
}
