package rules

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

const (
	maxAuditFindings   = 50
	maxBreakGlassRunes = 256
)

// Audit is the result as the status of a stored object shows it.
func (r Result) Audit(object metav1.Object) v1alpha1.Audit {
	all := slices.Concat(r.Findings, r.Audited)
	shown := all[:min(len(all), maxAuditFindings)]
	audit := v1alpha1.Audit{
		FindingsOmitted: int32(len(all) - len(shown)),
		OmittedByPolicy: countByPolicy(all[len(shown):]),
		BreakGlass:      shorten(object.GetAnnotations()[v1alpha1.AnnotationBreakGlass], maxBreakGlassRunes),
	}
	for _, f := range shown {
		audit.Findings = append(audit.Findings, f.API())
	}
	return audit
}

func countByPolicy(findings []Finding) (counts []v1alpha1.PolicyCount) {
	indexes := map[v1alpha1.PolicyCount]int{}
	for _, f := range findings {
		if f.Policy == "" {
			continue
		}
		key := v1alpha1.PolicyCount{Policy: f.Policy, RuleCount: v1alpha1.RuleCount{Rule: f.Rule, Severity: f.shownSeverity()}}
		if _, counted := indexes[key]; !counted {
			indexes[key], counts = len(counts), append(counts, key)
		}
		counts[indexes[key]].Count++
	}
	return counts
}

func (f Finding) shownSeverity() string {
	switch {
	case f.Exception != "":
		return v1alpha1.SeverityExcepted
	case f.Policy != "" && f.Severity == Allow:
		return v1alpha1.SeverityAudit
	default:
		return f.Severity.String()
	}
}

// API is the finding as status and JSON output show it.
func (f Finding) API() v1alpha1.Finding {
	return v1alpha1.Finding{Rule: f.Rule, Severity: f.shownSeverity(), Field: f.Path.String(), Message: f.Message(), Policy: f.Policy}
}

// Summarize words one or more denials for a condition.
func Summarize(denials []Finding) string {
	first := denials[0]
	summary := fmt.Sprintf("%s: %s (nodegate %s)", first.Path, first.Message(), first.Rule)
	if len(denials) > 1 {
		summary += fmt.Sprintf("; %d more in status.findings", len(denials)-1)
	}
	return summary
}
