package v1alpha1

// CheckResult is how a Check ended.
// +kubebuilder:validation:Enum=Passed;Warning;Failed;NotChecked
type CheckResult string

const (
	// CheckPassed found nothing wrong.
	CheckPassed CheckResult = "Passed"
	// CheckWarning means that some nodes would fail, but not all.
	CheckWarning CheckResult = "Warning"
	// CheckFailed makes ValidationSucceeded False.
	CheckFailed CheckResult = "Failed"
	// CheckNotChecked lacks a permission, a cluster or an answer. It makes nothing unready.
	CheckNotChecked CheckResult = "NotChecked"
)

// Check is one thing about a node class that only AWS can tell.
type Check struct {
	// Name says what was checked.
	Name string `json:"name"`
	// Result is how the check ended.
	Result CheckResult `json:"result"`
	// Reason names the fault behind a warning or a failure.
	Reason string `json:"reason,omitempty"`
	// Message gives the cause and the fix, or why nothing was checked.
	Message string `json:"message,omitempty"`
	// Inputs is a digest of what was checked. While AWS fails, the result stands for the same inputs.
	Inputs string `json:"inputs,omitempty"`
}
