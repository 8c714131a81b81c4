package webhooks

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"gomodules.xyz/jsonpatch/v2"
	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/util/runtime"
)

// patchDefaults answers with a patch of just the fields that setDefaults fills in.
func patchDefaults[Spec any](raw jsontext.Value, setDefaults func(*Spec)) reply {
	answer := admit()
	var spec *Spec
	// Defaulting runs before the schema is checked, and the schema words these two faults better.
	if json.Unmarshal(raw, &spec, lenient) != nil || spec == nil {
		return answer
	}
	before := mustMarshal(spec)
	setDefaults(spec)
	operations, err := jsonpatch.CreatePatch(before, mustMarshal(spec))
	runtime.Must(err)
	if len(operations) == 0 {
		return answer
	}
	for i := range operations {
		operations[i].Path = "/spec" + operations[i].Path
	}
	answer.response.Patch, answer.response.PatchType = mustMarshal(operations), new(admissionv1.PatchTypeJSONPatch)
	return answer
}

// mustMarshal is for values that were just decoded from JSON.
func mustMarshal[T any](value T) []byte {
	encoded, err := json.Marshal(value, lenient)
	runtime.Must(err)
	return encoded
}
