package nodeclass

import (
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/ami"
	"github.com/nodegate/nodegate/internal/rules"
)

const deprecationNotice = 30 * 24 * time.Hour

// setDeprecation works from status alone, so that a deprecation shows on time while AWS is down.
func (d *draft) setDeprecation() {
	var first time.Time
	var deprecated, soon []string
	for i := range d.status.AMIs {
		image := &d.status.AMIs[i]
		label := fmt.Sprintf("%s (%s)", image.ID, rules.Quote(image.Name))
		if at := image.DeprecationTime; at != nil {
			first, image.Deprecated = earliest(first, at.Time), !d.class.Now.Before(at.Time)
			if notice := at.Add(-deprecationNotice); d.class.Now.Before(notice) {
				d.wakeAt(notice)
			} else if !image.Deprecated {
				d.wakeAt(at.Time)
				soon = append(soon, label+" on "+at.UTC().Format(time.DateOnly))
			}
		}
		if image.Deprecated {
			deprecated = append(deprecated, label)
		}
	}
	d.status.Deprecates = ""
	if !first.IsZero() {
		d.status.Deprecates = first.UTC().Format(time.DateOnly)
	}

	var remedy string
	if d.status.NewerRelease != "" {
		remedy = ". The latest release is " + d.status.NewerRelease
	}
	const condition = v1alpha1.ConditionAMIsDeprecated
	switch amis := d.conditions.Get(v1alpha1.ConditionAMIsReady); {
	case len(deprecated) > 0:
		d.conditions.Set(condition, metav1.ConditionTrue, "", "Deprecated, though nodes still launch: "+list(deprecated, ", ")+remedy)
	case len(soon) > 0:
		d.conditions.Set(condition, metav1.ConditionFalse, v1alpha1.ReasonDeprecationApproaching, "To be deprecated: "+list(soon, ", ")+remedy)
	case amis.Status == metav1.ConditionUnknown:
		d.conditions.Set(condition, metav1.ConditionUnknown, amis.Reason, "The AMIs could not be looked up")
	case len(d.status.AMIs) == 0:
		d.conditions.Set(condition, metav1.ConditionFalse, v1alpha1.ReasonNoAMIs, "")
	default:
		d.conditions.Set(condition, metav1.ConditionFalse, v1alpha1.ReasonNotDeprecated, "")
	}
}

// setNewerRelease is advice, so a failure of its lookup only keeps what was said of the same alias.
func (d *draft) setNewerRelease(found *evidence) {
	d.wakeAt(found.latest.Expires)
	if found.latest.Err != nil && d.class.Last.Lookup(v1alpha1.ConditionAMIsReady).Answered == found.AMIs.Question {
		return
	}
	d.status.NewerRelease = ""
	pinned, _ := ami.AliasOf(d.class.Spec)
	if release, newer := pinned.NewerRelease(found.latest.Choices); newer {
		d.status.NewerRelease = pinned.Name + "@" + release
	}
}
