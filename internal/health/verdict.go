package health

import (
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/condition"
	"github.com/nodegate/nodegate/internal/impact"
)

// Standing says how much attention a group needs.
type Standing int

// The standings, worst first.
const (
	Troubled Standing = iota
	Unknown
	Changing
	Fine
)

var passingReasons = []string{v1alpha1.ReasonScalingUp, v1alpha1.ReasonNodesStarting, v1alpha1.ReasonNodesDraining, v1alpha1.ReasonDeleting}

// StandingOf tells a group that is unready for the moment from one that has a problem.
func StandingOf(status *v1alpha1.NodeGroupStatus) Standing {
	switch ready := condition.Get(status.Conditions, v1alpha1.ConditionReady); {
	case ready.Status == metav1.ConditionTrue:
		return Fine
	case ready.Status == metav1.ConditionUnknown:
		return Unknown
	case slices.Contains(passingReasons, ready.Reason):
		return Changing
	default:
		return Troubled
	}
}

// diagnosis is a list of sentences under the reason of the first.
type diagnosis struct {
	reason    string
	sentences []string
}

func (d *diagnosis) add(reason, format string, args ...any) {
	if d.reason == "" {
		d.reason = reason
	}
	d.note(fmt.Sprintf(format, args...))
}

func (d *diagnosis) note(sentence string) {
	if sentence != "" {
		d.sentences = append(d.sentences, sentence)
	}
}

func (d *diagnosis) message() string { return strings.Join(d.sentences, ". ") }

func (t *Tracker) judge(s *survey, class *Class) {
	healthy := t.judgeHealth(s)
	d := diagnosis{sentences: []string{fmt.Sprintf("%d of %s ready", s.Ready, count(s.Target, "node"))}}
	if s.Deleting {
		t.setReady(metav1.ConditionFalse, v1alpha1.ReasonDeleting, "The group is being deleted, with "+count(s.Registered, "node")+" left")
		return
	}
	if s.LongUnregistered > 0 {
		d.add(v1alpha1.ReasonNodesNeverRegistered, "%s never registered: %s", count(s.LongUnregistered, "instance"), s.nameOverdue())
	}
	// A failure explains a shortfall for as long as both last.
	if up := t.status.ScaleUp; len(up.Failures) > 0 && (t.backedOff() || (up.Backoff != nil && s.short() > 0)) {
		last := up.Failures[len(up.Failures)-1]
		d.add(v1alpha1.ReasonScaleUpFailed, "The last scale-up failed (%s): %s", last.Reason, last.Message)
	}
	if s.Unready > 0 {
		d.add(v1alpha1.ReasonNodesUnready, "%s unready%s", count(s.Unready, "node"), namesAfterColon(s.unready, s.Unready))
	}
	if s.stuck > 0 {
		d.add(v1alpha1.ReasonNodesMissing, "%s still draining after %s, which holds up a replacement", count(s.stuck, "node"), t.limits.Provisioning)
	}
	missing := s.awaited() - s.NotStarted
	switch {
	case d.reason != "":
	case !healthy && missing <= 0:
		d.add(v1alpha1.ReasonTooFewReadyNodes, "That is too few for the group's thresholds")
	case missing > t.increase():
		d.add(v1alpha1.ReasonNodesMissing, "%s missing, with no scale-up to explain it", count(missing-t.increase(), "node"))
	case s.draining > 0:
		d.add(v1alpha1.ReasonNodesDraining, "%s must drain before a replacement is made", count(s.draining, "node"))
	case t.status.ScaleUp.Request != nil:
		d.add(v1alpha1.ReasonScalingUp, "Waiting for %s", count(s.short(), "node"))
	case s.short() > 0:
		d.add(v1alpha1.ReasonNodesStarting, "%s still starting", count(s.NotStarted, "node"))
	case s.Target == 0 && s.Registered == 0:
		t.setReady(metav1.ConditionTrue, v1alpha1.ReasonScaledToZero, "The group wants no nodes, and has none")
		return
	default:
		t.setReady(metav1.ConditionTrue, "", d.message())
		return
	}
	if s.short() > 0 || len(s.waiting) > 0 || t.backedOff() {
		d.note(s.Hint)
		d.note(class.suspicion())
	}
	t.setReady(metav1.ConditionFalse, d.reason, d.message())
}

func (t *Tracker) judgeHealth(s *survey) (healthy bool) {
	least := t.status.AcceptableSize.Min
	lacking := max(0, least-s.Ready)
	healthy = t.limits.tolerates(lacking, s.Ready+s.Unready+s.NotStarted)
	message := fmt.Sprintf("The group lacks %d of the %s that it should have ready by now, and may lack %d or %d%%",
		lacking, count(least, "node"), t.limits.ToleratedUnready, t.limits.MaxUnreadyPercent)
	switch {
	case s.Registered == 0 && len(s.waiting) == 0 && least > 0:
		healthy, message = false, "The group should have "+count(least, "node")+", and has no node and no instance"
	case lacking == 0:
		message = "The group lacks no node that should be ready by now"
	}
	if s.LongUnregistered > 0 {
		message += ". Instances that never registered count against Ready only"
	}
	if healthy {
		t.conditions.Set(v1alpha1.ConditionHealthy, metav1.ConditionTrue, "", message)
	} else {
		t.conditions.Set(v1alpha1.ConditionHealthy, metav1.ConditionFalse, v1alpha1.ReasonTooFewReadyNodes, message)
	}
	return healthy
}

func (t *Tracker) setReady(status metav1.ConditionStatus, reason, message string) {
	t.conditions.Set(v1alpha1.ConditionReady, status, reason, message)
	if t.status.Reason = reason; status == metav1.ConditionTrue {
		t.status.Reason = ""
	}
}

const namesInMessage = 3

func (s *survey) nameOverdue() string {
	var names []string
	for _, entry := range s.waiting[:min(s.LongUnregistered, namesInMessage)] {
		if entry.Reason != "" {
			entry.ID += " (" + entry.Reason + ")"
		}
		names = append(names, entry.ID)
	}
	return someOf(names, s.LongUnregistered)
}

func namesAfterColon(names []string, total int32) string {
	if len(names) == 0 {
		return ""
	}
	return ": " + someOf(names, total)
}

func someOf(names []string, total int32) string {
	names = names[:min(len(names), namesInMessage)]
	text := strings.Join(names, ", ")
	if more := int(total) - len(names); more > 0 {
		text += fmt.Sprintf(" and %d more", more)
	}
	return text
}

func count(n int32, noun string) string { return impact.Plural(int(n), noun) }
