package impact

import (
	"reflect"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	bootstrapv1 "sigs.k8s.io/cluster-api/api/bootstrap/kubeadm/v1beta2"
	kubeadmadmission "sigs.k8s.io/cluster-api/bootstrap/kubeadm/webhooks/admission"
)

// UndefaultedAnnotation marks, within a plan only, a template that may lack its provider's defaults.
const UndefaultedAnnotation = "nodegate.io/undefaulted"

// rotate accounts for a template: any difference under spec makes Cluster API replace its copy.
// The live copy is nil if unknown.
func (o *outcome) rotate(before, after, live *unstructured.Unstructured) {
	if before == nil || after == nil {
		o.replace(everyMachine, specDifferences(before, after)...)
		return
	}
	fields := specDifferences(before, after)
	if len(fields) > 0 {
		fields = specDifferences(asCompared(before), asCompared(after))
	}
	_, undefaulted := after.GetAnnotations()[UndefaultedAnnotation]
	behind := live != nil && live.GroupVersionKind() == before.GroupVersionKind() && !holds(live, before)
	switch {
	case otherKind(before, after):
		o.replace(everyMachine, fields...)
	case before.GetAPIVersion() != after.GetAPIVersion():
		o.suspect("The template's API version changes, and only its provider can tell whether the two mean the same", fields...)
	case behind && len(fields) == 0:
		o.suspect("Its copy of a template differs from the class already. The next reconcile applies that earlier change too", inKind(after, "spec"))
	case behind && holds(live, after):
		o.suspect("Its copy of a template differs from the class already, and this change may only undo that", fields...)
	case undefaulted && holds(before, after):
		o.suspect("The template only leaves out fields, which may be its provider's defaults. Plan against the live cluster to know", fields...)
	default:
		o.replace(everyMachine, fields...)
	}
}

func otherKind(before, after *unstructured.Unstructured) bool {
	return before != nil && after != nil && before.GroupVersionKind().GroupKind() != after.GroupVersionKind().GroupKind()
}

// asCompared has the former defaults that kubeadm's webhook adds when Cluster API compares two templates.
func asCompared(template *unstructured.Unstructured) *unstructured.Unstructured {
	typed := &bootstrapv1.KubeadmConfigTemplate{}
	if template.GroupVersionKind() != bootstrapv1.GroupVersion.WithKind("KubeadmConfigTemplate") ||
		runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(template.Object, typed, true) != nil {
		return template
	}
	kubeadmadmission.ApplyPreviousKubeadmConfigDefaults(&typed.Spec.Template.Spec)
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	if err != nil {
		return template
	}
	return &unstructured.Unstructured{Object: content}
}

// holds reports whether one spec has all that another sets, and so may be that one with defaults.
func holds(whole, part *unstructured.Unstructured) bool {
	return covers(whole.Object["spec"], part.Object["spec"]) || covers(asCompared(whole).Object["spec"], part.Object["spec"])
}

// covers takes an empty value for an absent one, as a provider's types may.
func covers(whole, part any) bool {
	switch part := part.(type) {
	case nil:
		return true
	case map[string]any:
		object, _ := whole.(map[string]any)
		for key, value := range part {
			if !covers(object[key], value) {
				return false
			}
		}
		return true
	case []any:
		list, _ := whole.([]any)
		same := len(list) == len(part)
		for i := 0; same && i < len(part); i++ {
			same = covers(list[i], part[i])
		}
		return same
	default:
		return whole == part || (whole == nil && reflect.ValueOf(part).IsZero())
	}
}
