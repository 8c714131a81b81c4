package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ScaleUp is how a group's growth is going.
type ScaleUp struct {
	Activity `json:",inline"`

	// Request is the scale-up under way.
	Request *ScaleUpRequest `json:"request,omitempty"`
	// LastFinished is when a scale-up last reached its target.
	LastFinished *metav1.Time `json:"lastFinished,omitempty"`
	// Backoff stays after it has run out, since the next one doubles it. No scaler obeys it.
	Backoff *Backoff `json:"backoff,omitempty"`
	// Failures are the last ten, oldest first.
	// +listType=atomic
	Failures []ScaleUpFailure `json:"failures,omitempty"`
}

// ScaleUpRequest is a number of nodes that are awaited.
type ScaleUpRequest struct {
	Increase int32       `json:"increase"`
	Start    metav1.Time `json:"start"`
	// Due is when the request times out.
	Due metav1.Time `json:"due"`
}

// Backoff is the time after a failure in which a scaler had better choose another group.
type Backoff struct {
	Since metav1.Time `json:"since"`
	Until metav1.Time `json:"until"`
}

// ScaleUpFailure is one failed attempt to add nodes.
type ScaleUpFailure struct {
	Reason  string      `json:"reason"`
	Message string      `json:"message,omitempty"`
	Time    metav1.Time `json:"time"`
}

// ScaleDown is how a group's shrinking is going.
type ScaleDown struct {
	Activity `json:",inline"`

	// Candidates counts the nodes that the cluster autoscaler has marked as unneeded.
	Candidates int32 `json:"candidates,omitempty"`
	// Requests are the removals under way.
	// +listType=atomic
	Requests []ScaleDownRequest `json:"requests,omitempty"`
}

// ScaleDownRequest is a number of nodes that are expected to go.
type ScaleDownRequest struct {
	Decrease int32 `json:"decrease"`
	// Due is when they stop being excused.
	Due metav1.Time `json:"due"`
}
