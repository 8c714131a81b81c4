package webhooks

import (
	"fmt"
	"slices"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/nodegate/nodegate/internal/policy"
	"github.com/nodegate/nodegate/internal/rules"
)

const (
	maxCauses = 200
	// Past 4,096 characters the API server cuts every warning short. The rest is left to other webhooks.
	warningBudget = 3500
)

// judge runs the rules as admission does: only a fault that this very request adds is denied.
// old is nil on a create, and is checked only if the object has a denial.
func judge[T any](object, old *T, restored bool, check func(*T) rules.Result) rules.Result {
	result := check(object).Soften(func(f rules.Finding) bool { return f.CrossObject })
	if restored && old == nil {
		return result.AsRestore()
	}
	if old == nil || result.Verdict() != rules.Deny {
		return result
	}
	return result.Ratchet(check(old))
}

// underPolicies makes a check by the built-in rules into one by the policies too.
// The old object is judged as an update of itself, so a rule that compares the two is never excused.
func underPolicies[T any](policies *policy.Set, old *T, view func(*T) policy.Object, builtin func(*T) rules.Result) func(*T) rules.Result {
	if policies == nil {
		return builtin
	}
	var before *policy.Object
	if old != nil {
		before = new(view(old))
	}
	now := time.Now()
	return func(object *T) rules.Result {
		judged := view(object)
		judged.Old, judged.Admitting = before, true
		return policies.Judge(judged, builtin(object), now)
	}
}

// respond gives every finding in one answer. Notices come before the findings' warnings.
func respond[Spec any](req *request[Spec], result rules.Result, notices ...string) reply {
	findings := slices.Clip(result.Findings)
	for _, f := range result.NotChecked {
		// A question left open has a severity only if the person who applies should know.
		if f.Severity != rules.Allow {
			findings = append(findings, f)
		}
	}
	var causes field.ErrorList
	warnings := notices
	for _, f := range findings {
		// kubectl drops the webhook's name from a 422, so each line names nodegate.
		text := f.Message() + " (nodegate " + f.Rule + ")"
		if f.Severity == rules.Deny {
			causes = append(causes, field.Forbidden(f.Path, text))
		} else {
			warnings = append(warnings, f.Path.String()+": "+text)
		}
	}
	response := admissionv1.AdmissionResponse{Allowed: len(causes) == 0, Warnings: withinBudget(warnings)}
	if len(causes) > maxCauses {
		causes = append(causes[:maxCauses], field.Forbidden(field.NewPath("spec"), more(len(causes)-maxCauses, "faults")))
	}
	if !response.Allowed {
		kind := schema.GroupKind{Group: req.Kind.Group, Kind: req.Kind.Kind}
		response.Result = &apierrors.NewInvalid(kind, req.Object.Metadata.Name, causes).ErrStatus
	}
	return reply{response, findings}
}

func withinBudget(warnings []string) []string {
	spent := 0
	for i, warning := range warnings {
		if spent += len(warning); spent > warningBudget {
			return append(warnings[:i], more(len(warnings)-i, "warnings"))
		}
	}
	return warnings
}

func more(count int, what string) string {
	return fmt.Sprintf("%s not shown: %d. `nodegate check` lists them all", what, count)
}
