// Package health works out the state of node groups from a snapshot and the time.
// All that it remembers between snapshots is in the status that it is given. It does no I/O.
package health

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

// Group is a snapshot of a node group.
type Group struct {
	// Created is zero if the source cannot tell.
	Created time.Time
	// Target is in nodes, and leaves out the instances that are Leaving.
	Target int32
	// Surge is how far a rollout may go past the target.
	Surge     int32
	Bounds    *v1alpha1.SizeRange
	Instances []Instance
	// FailedLaunches left no instance behind. They are in order of time.
	FailedLaunches []v1alpha1.ScaleUpFailure
	// DropsFailures says that the source deletes an instance that fails, and lowers its target with it.
	DropsFailures bool
	// Dropped are such instances, which may have come and gone between two snapshots.
	Dropped  []Dropped
	Deleting bool
	// Hint is a sentence on why the group may be short of nodes.
	Hint string
}

// Dropped is an instance that was deleted before it had a Node.
type Dropped struct {
	ID               string
	Created, Deleted time.Time
}

// ReasonNodeDeleted is the Reason of an instance that did register, and has lost its Node.
const ReasonNodeDeleted = "NodeDeleted"

// Instance is one machine of a group.
type Instance struct {
	ID    string
	Image string
	// Node is nil until the instance registers.
	Node *Node
	// Created is when the instance was asked for. It is zero if the source cannot tell.
	Created time.Time
	// NeverJoined says that the source knows the instance never to have had a Node.
	NeverJoined bool
	// Leaving instances are being deleted, and are outside the target.
	Leaving bool
	// DrainingSince is set on a Leaving instance that its source replaces only once it has gone.
	DrainingSince time.Time
	// Reason is what an instance without a Node waits for, or why its launch failed.
	Reason       string
	LaunchFailed bool
}

// stamp is a time as the API server stores it.
func stamp(t time.Time) metav1.Time { return metav1.NewTime(t.Truncate(time.Second)) }

// moveTo keeps the transition time while the state stays the same.
func moveTo(activity *v1alpha1.Activity, state v1alpha1.ScalingState, now time.Time) {
	if activity.State != state {
		*activity = v1alpha1.Activity{State: state, LastTransitionTime: new(stamp(now))}
	}
}

func scaleDownState(candidates int32) v1alpha1.ScalingState {
	if candidates > 0 {
		return v1alpha1.ScaleDownCandidatesPresent
	}
	return v1alpha1.ScaleDownNoCandidates
}

// alarm finds the first moment after now at which a status changes by itself.
type alarm struct{ now, next time.Time }

func (a *alarm) at(t time.Time) {
	if t.After(a.now) && (a.next.IsZero() || t.Before(a.next)) {
		a.next = t
	}
}

// after is for what happens once t is strictly in the past.
func (a *alarm) after(t time.Time) { a.at(t.Add(time.Second)) }
