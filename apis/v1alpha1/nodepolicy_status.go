package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Reasons of a NodePolicy's Ready condition and Events.
const (
	ReasonInvalidPolicy    = "InvalidPolicy"
	ReasonExceptionExpired = "ExceptionExpired"
)

// NodePolicyStatus counts the findings of the policy that the reports hold.
type NodePolicyStatus struct {
	// ObservedGeneration is the generation that Ready describes. The counts follow within seconds.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Conditions hold Ready, which is True if the whole policy compiles, whatever violates it.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// Mode is spec.mode, or its default.
	Mode string `json:"mode,omitempty"`
	// Violations counts the findings in every mode, less those that are excepted.
	// +optional
	Violations int32 `json:"violations"`
	// Excepted counts the findings that an exception lifts.
	// +optional
	Excepted int32 `json:"excepted"`
	// Rules counts the same by rule and severity.
	// +listType=atomic
	Rules []RuleCount `json:"rules,omitempty"`
	// ViolatingObjects counts the objects that have a violation.
	// +optional
	ViolatingObjects int32 `json:"violatingObjects"`
	// Objects names the first of those, as Kind/name or Kind/namespace/name.
	// +listType=atomic
	Objects []string `json:"objects,omitempty"`
	// ExpiredExceptions counts the exceptions that no longer do anything.
	ExpiredExceptions int32 `json:"expiredExceptions,omitempty"`
	// NextExpiry is when the next exception ends.
	NextExpiry *metav1.Time `json:"nextExpiry,omitempty"`
}

// RuleCount is a number of findings.
type RuleCount struct {
	// Rule is the rule's id.
	Rule string `json:"rule"`
	// Severity is that of the findings.
	Severity string `json:"severity"`
	// Count is how many there are.
	Count int32 `json:"count"`
}

// PolicyCount is a number of findings of one NodePolicy.
type PolicyCount struct {
	// Policy is the NodePolicy's name.
	Policy string `json:"policy"`

	RuleCount `json:",inline"`
}
