package rules

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

const labelVeleroRestore = "velero.io/restore-name"

// Restored reports whether a backup is bringing the object back.
func Restored(object metav1.Object) bool {
	_, ok := object.GetLabels()[labelVeleroRestore]
	return ok
}

// AsRestore turns the built-in denials into warnings, since a backup must come back whole. A policy's denials stand.
func (r Result) AsRestore() Result {
	return r.Soften(func(f Finding) bool { return f.Policy == "" })
}
