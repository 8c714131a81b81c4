package nodeclass

import (
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/nodeclass"
	"github.com/nodegate/nodegate/internal/rules"
)

// setDeprecation works from status alone, so that a deprecation shows on time while AWS is down.
func (d *draft) setDeprecation() {
	var earliest time.Time
	var deprecated []string
	for i := range d.status.AMIs {
		image := &d.status.AMIs[i]
		if at := image.DeprecationTime; at != nil {
			earliest = nodeclass.Earliest(earliest, at.Time)
			if image.Deprecated = !d.now.Before(at.Time); !image.Deprecated {
				d.wakeAt(at.Time)
			}
		}
		if image.Deprecated {
			deprecated = append(deprecated, fmt.Sprintf("%s (%s)", image.ID, rules.Quote(image.Name)))
		}
	}
	d.status.Deprecates = ""
	if !earliest.IsZero() {
		d.status.Deprecates = earliest.UTC().Format(time.DateOnly)
	}

	const condition = v1alpha1.ConditionAMIsDeprecated
	switch amis := d.conditions.Get(v1alpha1.ConditionAMIsReady); {
	case len(deprecated) > 0:
		d.conditions.Set(condition, metav1.ConditionTrue, "", "Deprecated, though nodes still launch: "+strings.Join(slices.Compact(deprecated), ", "))
	case amis.Status == metav1.ConditionUnknown:
		d.conditions.Set(condition, metav1.ConditionUnknown, amis.Reason, "The AMIs could not be looked up")
	case len(d.status.AMIs) == 0:
		d.conditions.Set(condition, metav1.ConditionFalse, v1alpha1.ReasonNoAMIs, "")
	default:
		d.conditions.Set(condition, metav1.ConditionFalse, v1alpha1.ReasonNotDeprecated, "")
	}
}
