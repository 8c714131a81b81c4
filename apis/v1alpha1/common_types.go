package v1alpha1

const (
	// AnnotationBreakGlass holds the reason for a change that skips admission.
	AnnotationBreakGlass = "nodegate.io/break-glass"
	// AnnotationRecheck asks for fresh answers from AWS each time its value changes.
	AnnotationRecheck = "nodegate.io/recheck"

	// ConditionReady sums up an object's other conditions.
	ConditionReady = "Ready"
)

// Finding is one violation of a rule.
type Finding struct {
	// Rule is the rule's stable id.
	Rule string `json:"rule"`
	// Severity is what a create with this finding would get. With audit or excepted, it would get nothing.
	// +kubebuilder:validation:Enum=warn;deny;audit;excepted
	Severity string `json:"severity"`
	// Field is the path of the value at fault.
	Field string `json:"field"`
	// Message gives the cause and the fix.
	Message string `json:"message"`
	// Policy names the NodePolicy that defines the rule, or that set its mode.
	Policy string `json:"policy,omitempty"`
}

// The severities of a finding that admission keeps quiet about.
const (
	SeverityAudit    = "audit"
	SeverityExcepted = "excepted"
)

// Audit is what the rules say of a stored object, however it was admitted.
type Audit struct {
	// Findings lists denials first. It is capped.
	// +listType=atomic
	// +optional
	Findings []Finding `json:"findings,omitempty"`
	// FindingsOmitted counts the findings past the cap.
	// +optional
	FindingsOmitted int32 `json:"findingsOmitted,omitempty"`
	// OmittedByPolicy counts those of them that are a NodePolicy's, so that its totals are whole.
	// +listType=atomic
	// +optional
	OmittedByPolicy []PolicyCount `json:"omittedByPolicy,omitempty"`
	// BreakGlass is the reason in the object's nodegate.io/break-glass annotation.
	// +optional
	BreakGlass string `json:"breakGlass,omitempty"`
}
