package nodeclass

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/cloud"
)

// answerGrace is how long the last answer stands in while AWS fails.
const answerGrace = 15 * time.Minute

// settle sets a condition from its lookup. It reports whether the lookup's
// results replace those in status; if not, the last answer is being kept.
func (d *draft) settle(condition string, outcome Outcome) (replace bool) {
	d.wakeAt(outcome.Expires)
	if outcome.Err == nil {
		status := metav1.ConditionFalse
		if outcome.Ready {
			status = metav1.ConditionTrue
		}
		d.conditions.Set(condition, status, outcome.Reason, outcome.Message)
		d.status.Lookups = append(d.status.Lookups, v1alpha1.Lookup{Condition: condition, Answered: outcome.Question})
		return true
	}

	d.failures = append(d.failures, outcome.Err)
	lookup := d.class.Last.Lookup(condition)
	lookup.FailingSince = cmp.Or(lookup.FailingSince, new(metav1.NewTime(d.class.Now).Rfc3339Copy()))
	switch deadline := lookup.FailingSince.Add(answerGrace); {
	case lookup.Answered != outcome.Question:
		// What status holds, if anything, is about another spec or Kubernetes version.
		lookup.Answered, replace = "", true
		d.conditions.Set(condition, metav1.ConditionUnknown, cloud.ReasonOf(outcome.Err), outcome.Err.Error())
	case d.class.Now.Before(deadline):
		d.conditions.Keep(condition)
		d.wakeAt(deadline)
	default:
		d.conditions.Set(condition, metav1.ConditionUnknown, cloud.ReasonOf(outcome.Err),
			fmt.Sprintf("No answer since %s: %v", lookup.FailingSince.UTC().Format(time.RFC3339), outcome.Err))
	}
	d.status.Lookups = append(d.status.Lookups, lookup)
	return replace
}

func (d *draft) setSynced() {
	if len(d.failures) == 0 {
		d.conditions.Set(v1alpha1.ConditionSynced, metav1.ConditionTrue, "", "")
		return
	}
	var messages []string
	for _, failure := range d.failures {
		if !slices.Contains(messages, failure.Error()) {
			messages = append(messages, failure.Error())
		}
	}
	d.conditions.Set(v1alpha1.ConditionSynced, metav1.ConditionFalse, cloud.ReasonOf(d.failures[0]), strings.Join(messages, "; "))
}
