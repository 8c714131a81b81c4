package rules

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

const (
	maxAuditFindings   = 50
	maxBreakGlassRunes = 256
)

// Audit is the result as the status of a stored object shows it.
func (r Result) Audit(object metav1.Object) v1alpha1.Audit {
	shown := r.Findings[:min(len(r.Findings), maxAuditFindings)]
	audit := v1alpha1.Audit{
		FindingsOmitted: int32(len(r.Findings) - len(shown)),
		BreakGlass:      shorten(object.GetAnnotations()[v1alpha1.AnnotationBreakGlass], maxBreakGlassRunes),
	}
	for _, f := range shown {
		audit.Findings = append(audit.Findings, f.API())
	}
	return audit
}

// API is the finding as status and JSON output show it.
func (f Finding) API() v1alpha1.Finding {
	return v1alpha1.Finding{Rule: f.Rule, Severity: f.Severity.String(), Field: f.Path.String(), Message: f.Message()}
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
