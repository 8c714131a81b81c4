package schema

import (
	"bytes"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/nodegate/nodegate/internal/rules"
)

// Object is a manifest as the API server would hand it to a webhook.
type Object[Spec any] struct {
	APIVersion string            `json:"apiVersion"`
	Kind       string            `json:"kind"`
	Metadata   metav1.ObjectMeta `json:"metadata"`
	Spec       Spec              `json:"spec"`
	// Status is not read: a create drops it.
	Status jsontext.Value `json:"status"`
}

// Faults is what decoding found wrong.
type Faults struct {
	findings []rules.Finding
	// unread holds the paths whose values were lost, and gapped the maps and terms that lost a field.
	unread, gapped []string
}

// Decode reads one object of the kind. It mends or drops each faulty value, so that rules can judge the rest.
func Decode[Spec any](kind *Kind, raw []byte) (*Object[Spec], Faults, error) {
	object, w := &Object[Spec]{}, walker{foreign: kind.Foreign}
	if mayHoldNull(raw) || json.Unmarshal(raw, object, json.RejectUnknownMembers(true)) != nil {
		*object = Object[Spec]{}
		if json.Unmarshal(w.mend(raw, reflect.TypeOf(object), nil, nil), object) != nil {
			// The decoder's own words quote the input.
			return nil, Faults{}, errors.New("this object cannot be read as a " + kind.Kind)
		}
	}
	w.findings = append(w.findings, checkMetadata(kind, &object.Metadata)...)
	return object, w.Faults, nil
}

// The decoder takes null for an empty value. The API server drops it from a map and refuses it in a list.
func mayHoldNull(compact []byte) bool {
	return bytes.Contains(compact, []byte(":null")) || bytes.Contains(compact, []byte(",null")) ||
		bytes.Contains(compact, []byte("[null"))
}

// With puts the faults before the rules' findings, less those that only echo a value that was lost.
func (f Faults) With(result rules.Result) rules.Result {
	if len(f.unread) > 0 {
		lost, gapped := setOf(f.unread), setOf(f.gapped)
		result.Findings = slices.DeleteFunc(result.Findings, func(found rules.Finding) bool {
			return gapped[found.Path.String()] || within(found.Path, lost)
		})
	}
	result.Findings = slices.Concat(f.findings, result.Findings)
	return result
}

// Excused is for an object that an API server has stored, whose own schema has had the last word.
func (f Faults) Excused() Faults {
	f.findings = nil
	return f
}

func setOf(paths []string) map[string]bool {
	set := make(map[string]bool, len(paths))
	for _, path := range paths {
		set[path] = true
	}
	return set
}

func within(path *field.Path, parents map[string]bool) bool {
	text := path.String()
	for end := len(text); end > 0; end = strings.LastIndexAny(text[:end], ".[") {
		if parents[text[:end]] {
			return true
		}
	}
	return false
}
