package nodeclass

import (
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/controllers/conditions"
	"github.com/nodegate/nodegate/internal/rules"
)

const awaitingDependencies = "Awaiting AMI, Instance Profile, Security Group, and Subnet resolution"

// validate sets ValidationSucceeded. A fault that is certain comes before a lookup that is pending.
func (d *draft) validate(findings rules.Result) {
	const condition = v1alpha1.ConditionValidationSucceeded
	// What a selector finds is for AWS to say, and its own condition has that answer.
	denials := slices.DeleteFunc(findings.Denials(), func(f rules.Finding) bool { return strings.HasPrefix(f.Rule, "selector.") })
	tagDenials := slices.DeleteFunc(slices.Clone(denials), func(f rules.Finding) bool { return !strings.HasPrefix(f.Rule, "tags.") })
	dependency, waiting := conditions.Cause(d.status.Conditions, lookupConditions...)
	switch {
	case len(tagDenials) > 0:
		d.conditions.Set(condition, metav1.ConditionFalse, v1alpha1.ReasonTagValidationFailed, summarize(tagDenials))
	case len(denials) > 0 && dependency.Status != metav1.ConditionFalse:
		d.conditions.Set(condition, metav1.ConditionFalse, v1alpha1.ReasonInvalidSpec, summarize(denials))
	case waiting:
		d.conditions.Set(condition, dependency.Status, v1alpha1.ReasonDependenciesNotReady, awaitingDependencies)
	default:
		d.conditions.Set(condition, metav1.ConditionTrue, v1alpha1.ReasonDryRunDisabled, "")
	}
}

func summarize(denials []rules.Finding) string {
	first := denials[0]
	summary := fmt.Sprintf("%s: %s (nodegate %s)", first.Path, first.Message(), first.Rule)
	if len(denials) > 1 {
		summary += fmt.Sprintf("; %d more in status.findings", len(denials)-1)
	}
	return summary
}
