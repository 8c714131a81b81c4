package groups

import (
	"context"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/cloud"
	"github.com/nodegate/nodegate/internal/health"
)

// GroupsOf implements Source.
func (a *AutoScaling) GroupsOf(_ context.Context, node *corev1.Node) []Ref {
	if name, member := a.last.Load().groupOf[identity(node)]; member {
		return []Ref{scalingRef(name)}
	}
	return nil
}

func scalingRef(name string) Ref { return Ref{Kind: v1alpha1.SourceAutoScalingGroup, Name: name} }

// Observe joins AWS's last answer to the Nodes as they are now.
func (a *AutoScaling) Observe(ctx context.Context, ref Ref) (*Snapshot, error) {
	answer, asked := a.last.Load().groups[ref.Name]
	switch {
	case !asked:
		a.hurry()
		return nil, ErrPending
	case answer.err != nil:
		return nil, &StaleError{cloud.ReasonOf(answer.err), answer.err.Error()}
	case answer.group == nil:
		return nil, &MissingError{"There is no such Auto Scaling group in " + a.Cloud.Region()}
	}
	group := answer.group
	s := &Snapshot{
		Class:        ClassRef{KindLaunchClass, group.Tags[v1alpha1.LabelLaunchClass]},
		Discoverable: slices.ContainsFunc(a.TagKeys, func(key string) bool { _, has := group.Tags[key]; return has }),
	}
	s.Created, s.Deleting, s.Bounds = group.Created, group.Deleting, &v1alpha1.SizeRange{Min: group.Min, Max: group.Max}
	s.Target, s.Doubt = targetInNodes(group)
	s.FailedLaunches = failedLaunches(answer.launches)
	switch {
	case group.LaunchSuspended:
		s.Hint = "The group's Launch process is suspended"
	case answer.launchesErr != nil:
		s.Hint = "Launch errors are not checked: " + answer.launchesErr.Error()
	}

	launched := map[string]time.Time{}
	for _, launch := range answer.launches {
		launched[launch.InstanceID] = launch.Started
	}
	for _, instance := range group.Instances {
		node, err := a.Nodes.find(ctx, instance.ID)
		if err != nil {
			return nil, err
		}
		if phase := phaseOf(instance); phase != setAside && (phase != inRepair || node != nil) {
			s.Instances = append(s.Instances, health.Instance{
				ID: instance.ID, Image: instance.ImageID, Node: node, Created: launched[instance.ID], Leaving: phase == leaving,
			})
		}
	}
	return s, nil
}

type phase int

const (
	// serving instances have a Node, or should get one.
	serving phase = iota
	// inRepair instances count towards the target, but need not have a Node. Unknown states are here too.
	inRepair
	leaving
	setAside
)

func phaseOf(instance cloud.GroupInstance) phase {
	switch state, _, _ := strings.Cut(instance.State, ":"); state {
	case "Pending", "InService":
		return serving
	case "Terminating", "Terminated", "Detaching", "Detached":
		return leaving
	case "EnteringStandby", "Standby", "Warmed":
		return setAside
	default:
		return inRepair
	}
}

// targetInNodes turns a weighted capacity into the instances that there are, and the fewest that would fill the rest.
func targetInNodes(group *cloud.AutoScalingGroup) (int32, *StaleError) {
	if !group.Weighted {
		return group.Desired, nil
	}
	var instances, capacity, heaviest int32
	for _, instance := range group.Instances {
		if phaseOf(instance) > inRepair {
			continue
		}
		if instance.Weight <= 0 {
			return 0, &StaleError{v1alpha1.ReasonCapacityUnknown, "the group's capacity is not a number of instances, and AWS gives no weight for " + instance.ID}
		}
		instances, capacity, heaviest = instances+1, capacity+instance.Weight, max(heaviest, instance.Weight)
	}
	switch lacking := group.Desired - capacity; {
	case lacking <= 0:
		return instances, nil
	case instances == 0:
		return 1, nil
	default:
		return instances + (lacking+heaviest-1)/heaviest, nil
	}
}

// failedLaunches leaves out those that a later launch made good.
func failedLaunches(launches []cloud.GroupLaunch) (failures []v1alpha1.ScaleUpFailure) {
	for _, launch := range launches {
		switch {
		case launch.Succeeded:
			failures = nil
		case launch.Failed:
			failures = append(failures, v1alpha1.ScaleUpFailure{
				Reason: failureReason(launch.Message), Message: launch.Message, Time: metav1.NewTime(launch.Ended),
			})
		}
	}
	return failures
}

// Auto Scaling gives prose and no code.
var failurePhrases = []struct{ phrase, reason string }{
	{"free addresses", v1alpha1.ReasonSubnetsExhausted},
	{"insufficientinstancecapacity", v1alpha1.FailureInsufficientCapacity},
	{"do not have sufficient", v1alpha1.FailureInsufficientCapacity},
	{"no spot capacity", v1alpha1.FailureInsufficientCapacity},
	{"unfulfillablecapacity", v1alpha1.FailureInsufficientCapacity},
	{"vcpu limit", v1alpha1.FailureQuotaExceeded},
	{"instance limit", v1alpha1.FailureQuotaExceeded},
	{"instance count exceeded", v1alpha1.FailureQuotaExceeded},
	{"quota", v1alpha1.FailureQuotaExceeded},
	{"not authorized", v1alpha1.FailureUnauthorized},
	{"image id", v1alpha1.ReasonAMINotFound},
}

func failureReason(message string) string {
	message = strings.ToLower(message)
	for _, known := range failurePhrases {
		if strings.Contains(message, known.phrase) {
			return known.reason
		}
	}
	return v1alpha1.FailureLaunchFailed
}
