package nodeclass

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/karpenter"
	"github.com/nodegate/nodegate/internal/rules"
)

// describeMove says where a selector has moved by itself and who will follow, or "" if it has not.
func (u *updater) describeMove(s *subject) string {
	arrived := missingFrom(s.before.AMIs, s.after.AMIs)
	if len(arrived) == 0 || len(s.before.AMIs) == 0 || (s.specEdited && amiQuestion(s.before) != amiQuestion(s.after)) {
		return ""
	}
	// The count comes first, as a long note is cut short.
	note := "The AMI selector has moved"
	if _, byKarpenter := s.source.(*karpenter.EC2NodeClass); byKarpenter {
		if nodes, counted := u.Fleet.Of(s.source.GetName()); counted {
			note += ", and " + nodes.Leaving(s.after.AMIs).String() + " will follow"
		}
		if using := s.request.Karpenter.AMIs; len(using) > 0 && len(missingFrom(using, s.after.AMIs)) > 0 {
			note += " once Karpenter notices"
		}
	}
	return note + ". New: " + strings.Join(arrived, ", ")
}

// missingFrom names, once each, the images that old does not have.
func missingFrom(old, images []v1alpha1.AMI) (names []string) {
	for _, image := range images {
		if !slices.ContainsFunc(old, func(o v1alpha1.AMI) bool { return o.ID == image.ID }) {
			names = append(names, fmt.Sprintf("%s (%s)", image.ID, rules.Quote(image.Name)))
		}
	}
	return slices.Compact(names)
}

func amiQuestion(status *v1alpha1.NodeClassStatus) string {
	return status.Lookup(v1alpha1.ConditionAMIsReady).Answered
}

func amiIDs(images []v1alpha1.AMI) (ids []string) {
	for _, image := range images {
		ids = append(ids, image.ID)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
