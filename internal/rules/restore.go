package rules

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

const labelVeleroRestore = "velero.io/restore-name"

// Restored reports whether a backup is bringing the object back.
func Restored(object metav1.Object) bool {
	_, ok := object.GetLabels()[labelVeleroRestore]
	return ok
}
