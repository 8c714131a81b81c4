package cloud

import "github.com/nodegate/nodegate/apis/v1alpha1"

// ReasonOf is the reason of a condition that reports a failed call.
func ReasonOf(err error) string {
	switch KindOf(err) {
	case NoCredentials:
		return v1alpha1.ReasonNoCredentials
	case Denied:
		return v1alpha1.ReasonAccessDenied
	case Throttled:
		return v1alpha1.ReasonThrottled
	default:
		return v1alpha1.ReasonAWSError
	}
}
