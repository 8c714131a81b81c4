// Package desired computes what Cluster API wants of a Cluster, with Cluster API's
// own library. That library cannot be interrupted, and a patch template can loop or
// allocate without end, so the work is done in child processes that have limits.
package desired

import (
	"errors"
	"time"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/exp/topology/scope"

	"github.com/nodegate/nodegate/internal/impact"
	topologyrules "github.com/nodegate/nodegate/internal/rules/topology"
)

// Source is all that the desired state of a Cluster follows from.
type Source struct {
	Cluster   *clusterv1.Cluster
	Blueprint *scope.ClusterBlueprint
}

// Job is one Cluster's change. Without Before and ReadGroups, After is only rendered and checked.
type Job struct {
	Before, After Source
	Now           time.Time
	// ReadGroups is called when the job's turn comes, so that a fleet's templates are not all in memory at once.
	ReadGroups func() []Group `json:"-"`
}

// question is a job as a child gets it.
type question struct {
	Job
	Groups []Group
}

// Group is a live group, with the names that patches can read.
type Group struct {
	impact.Group
	Infrastructure, Bootstrap string
	// RolloutAfter is set where the change writes it on the group's own object.
	RolloutAfter string
}

// Answer is the outcome of a job. It holds no value from the objects.
type Answer struct {
	// Changes has a row for each of the job's groups, in order, and then for each new worker.
	Changes []impact.Change
	// BadKeys are the labels and annotations that the patches make invalid.
	BadKeys []topologyrules.PatchedKey
	// Problem says why there is no outcome.
	Problem string
}

// problem is an error that is safe to show.
type problem string

func (p problem) Error() string { return string(p) }

// explain drops the text of any other error, which may quote a template or a variable.
func explain(err error) string {
	if safe, ok := errors.AsType[problem](err); ok {
		return string(safe)
	}
	return "Cluster API cannot compute the desired state. The Cluster's TopologyReconciled condition would say why"
}

func (q *question) answer() Answer {
	var before *state
	if q.Before.Cluster != nil {
		var err error
		if before, err = render(q.Before, q.Groups); err != nil {
			return Answer{Problem: "There is nothing to compare with. " + explain(err)}
		}
	}
	after, err := render(q.After, q.Groups)
	if err != nil {
		return Answer{Problem: explain(err)}
	}
	answer := Answer{BadKeys: badKeys(q, after)}
	if before == nil {
		return answer
	}

	for _, group := range q.Groups {
		id := idOf(group.Kind, group.Worker)
		edit := impact.GroupEdit{Group: group.Group, Before: before.groups[id], After: after.groups[id], Now: q.Now}
		if group.RolloutAfter != "" && edit.After != nil {
			set(edit.After.Object, group.RolloutAfter, "spec", "rollout", "after")
		}
		answer.Changes = append(answer.Changes, edit.Change())
	}
	cluster := q.After.Cluster
	for _, worker := range Workers(cluster) {
		if id := idOf(worker.Kind, worker.Name); before.groups[id] == nil {
			edit := impact.GroupEdit{Group: worker.Unbuilt(cluster), After: after.groups[id]}
			answer.Changes = append(answer.Changes, edit.Change())
		}
	}
	return answer
}
