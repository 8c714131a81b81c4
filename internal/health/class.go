package health

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/condition"
	"github.com/nodegate/nodegate/internal/rules"
)

// Class is the node class that a group's nodes come from.
type Class struct {
	Kind, Name string
	// Status is nil if there is no such class.
	Status *v1alpha1.NodeClassStatus
}

// link counts the nodes on each sort of outdated AMI, where that can be known.
func (c *Class) link(instances []Instance) *v1alpha1.GroupNodeClass {
	if c == nil {
		return nil
	}
	link := &v1alpha1.GroupNodeClass{Kind: c.Kind, Name: c.Name}
	if c.Status == nil || len(c.Status.AMIs) == 0 {
		return link
	}
	var nodes, known, deprecated, unselected int32
	for _, instance := range instances {
		if instance.Node == nil {
			continue
		}
		nodes++
		if instance.Image == "" {
			continue
		}
		known++
		if i := slices.IndexFunc(c.Status.AMIs, func(image v1alpha1.AMI) bool { return image.ID == instance.Image }); i < 0 {
			unselected++
		} else if c.Status.AMIs[i].Deprecated {
			deprecated++
		}
	}
	if known > 0 || nodes == 0 {
		link.NodesOnDeprecatedAMI, link.NodesOnUnselectedAMI = &deprecated, &unselected
	}
	return link
}

// Outdated counts a group's nodes whose AMI is deprecated or no longer selected.
func Outdated(status *v1alpha1.NodeGroupStatus) int32 {
	link := status.NodeClass
	if link == nil || link.NodesOnDeprecatedAMI == nil || link.NodesOnUnselectedAMI == nil {
		return 0
	}
	return *link.NodesOnDeprecatedAMI + *link.NodesOnUnselectedAMI
}

// suspicion says what about the class could keep nodes from joining, or is empty.
func (c *Class) suspicion() string {
	if c == nil {
		return ""
	}
	subject := "Its " + c.Kind + " " + rules.Quote(c.Name)
	if c.Status == nil {
		return subject + " was not found"
	}
	var faults string
	if condition.Get(c.Status.Conditions, v1alpha1.ConditionReady).Status == metav1.ConditionFalse {
		faults = " is not ready (" + c.Status.Reason + ")"
	}
	if len(c.Status.Findings) > 0 {
		var ids []string
		for _, finding := range c.Status.Findings {
			ids = append(ids, finding.Rule)
		}
		if faults != "" {
			faults += " and"
		}
		ids = slices.Compact(ids)
		faults += " has " + count(int32(len(c.Status.Findings))+c.Status.FindingsOmitted, "finding") + ": " + someOf(ids, int32(len(ids)))
	}
	if faults == "" {
		return ""
	}
	return subject + faults
}
