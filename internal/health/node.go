package health

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/karpenter"
)

// The cluster autoscaler's taints.
const (
	TaintToBeDeleted       = "ToBeDeletedByClusterAutoscaler"
	TaintDeletionCandidate = "DeletionCandidateOfClusterAutoscaler"
)

// Trouble that began this soon after a Node's creation is trouble that it was born with.
const birthWindow = 2 * time.Minute

var (
	unreadyTaints = []string{corev1.TaintNodeNotReady, corev1.TaintNodeDiskPressure, corev1.TaintNodeNetworkUnavailable}
	leavingTaints = []string{TaintToBeDeleted, karpenter.TaintDisrupted}
	badConditions = []corev1.NodeConditionType{corev1.NodeDiskPressure, corev1.NodeNetworkUnavailable}
)

// Node is all that health depends on in a Node. A heartbeat leaves it equal.
type Node struct {
	// Name is empty where a source only counts its nodes.
	Name    string
	Created time.Time
	Ready   bool
	// Starting says that the node is not ready, and has not been since its creation.
	Starting bool
	Deleting bool
	// Candidate says that the cluster autoscaler finds the node unneeded.
	Candidate bool
}

// NodeOf reads a Node.
func NodeOf(node *corev1.Node) Node {
	n := Node{Name: node.Name, Created: node.CreationTimestamp.Time, Ready: true, Deleting: node.DeletionTimestamp != nil}
	dated := false
	badSince := func(since time.Time) {
		n.Ready, dated = false, true
		n.Starting = n.Starting || since.Sub(n.Created) < birthWindow
	}
	var readySince *time.Time
	for _, c := range node.Status.Conditions {
		holds := c.Status == corev1.ConditionTrue
		if c.Type == corev1.NodeReady {
			readySince = &c.LastTransitionTime.Time
		}
		if (c.Type == corev1.NodeReady && !holds) || (holds && slices.Contains(badConditions, c.Type)) {
			badSince(c.LastTransitionTime.Time)
		}
	}
	for _, taint := range node.Spec.Taints {
		switch {
		case taint.Key == TaintDeletionCandidate:
			n.Candidate = true
		case slices.Contains(leavingTaints, taint.Key):
			n.Deleting = true
		case !slices.Contains(unreadyTaints, taint.Key):
		case taint.TimeAdded != nil:
			badSince(taint.TimeAdded.Time)
		case taint.Key == corev1.TaintNodeNotReady && n.Ready && readySince != nil:
			// Every Node is born with this taint, which is lifted a moment after it turns ready.
			badSince(*readySince)
		default:
			n.Ready = false
		}
	}
	if readySince == nil && !dated {
		badSince(n.Created)
	}
	return n
}

// Trim returns only the taints and conditions that NodeOf reads.
func Trim(node *corev1.Node) (taints []corev1.Taint, conditions []corev1.NodeCondition) {
	for _, taint := range node.Spec.Taints {
		if taint.Key == TaintDeletionCandidate || slices.Contains(leavingTaints, taint.Key) || slices.Contains(unreadyTaints, taint.Key) {
			taints = append(taints, taint)
		}
	}
	for _, c := range node.Status.Conditions {
		if c.Type == corev1.NodeReady || (c.Status == corev1.ConditionTrue && slices.Contains(badConditions, c.Type)) {
			conditions = append(conditions, corev1.NodeCondition{Type: c.Type, Status: c.Status, LastTransitionTime: c.LastTransitionTime})
		}
	}
	return taints, conditions
}

// Plain is true of a node that is ready and staying.
func (n Node) Plain() bool { return n.Ready && !n.Deleting && !n.Candidate }

// census sorts nodes into their classes.
type census struct {
	v1alpha1.NodeCounts
	candidates int32
	unready    []string
}

// add reports whether the node has not started.
func (c *census) add(node Node, startup time.Duration, clock *alarm) (notStarted bool) {
	c.Registered++
	if node.Candidate && !node.Deleting {
		c.candidates++
	}
	switch deadline := node.Created.Add(startup); {
	case node.Deleting:
		c.BeingDeleted++
	case node.Ready:
		c.Ready++
	case node.Starting && clock.now.Before(deadline):
		c.NotStarted++
		clock.at(deadline)
		return true
	default:
		c.Unready++
		if node.Name != "" {
			c.unready = append(c.unready, node.Name)
		}
	}
	return false
}
