package webhooks

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/nodegate/nodegate/internal/policy"
	"github.com/nodegate/nodegate/internal/rules"
)

// An update carries two objects, each within the API server's limit of 3 MiB.
const maxRequestBytes = 7 << 20

// request is the part of an AdmissionRequest that nodegate reads. Decoding
// straight into it takes one pass; controller-runtime's handler takes six.
type request[Spec any] struct {
	UID       types.UID               `json:"uid"`
	Kind      metav1.GroupVersionKind `json:"kind"`
	Operation admissionv1.Operation   `json:"operation"`
	Object    *object[Spec]           `json:"object"`
	// OldObject is nil on a create.
	OldObject *object[Spec] `json:"oldObject"`

	// policies is nil where there are none, or the handler asks for none.
	policies *policy.Set
}

// reply is an answer, with the findings that it words, which the metrics count.
type reply struct {
	response admissionv1.AdmissionResponse
	findings []rules.Finding
}

func admit() reply { return reply{response: admissionv1.AdmissionResponse{Allowed: true}} }

// object leaves out status and managedFields, which often outweigh the spec.
type object[Spec any] struct {
	Metadata struct {
		Name        string            `json:"name"`
		Namespace   string            `json:"namespace"`
		Labels      map[string]string `json:"labels"`
		Annotations map[string]string `json:"annotations"`
	} `json:"metadata"`
	Spec Spec `json:"spec"`
}

func (o *object[Spec]) meta() metav1.ObjectMeta {
	m := &o.Metadata
	return metav1.ObjectMeta{Name: m.Name, Namespace: m.Namespace, Labels: m.Labels, Annotations: m.Annotations}
}

// handler serves the creates and updates of one kind.
type handler[Spec any] struct {
	kind schema.GroupVersionKind
	// policies is nil for a handler that applies none.
	policies func(context.Context) (*policy.Set, error)
	answer   func(context.Context, *request[Spec]) reply
}

var (
	buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}
	// The API server has already settled duplicate keys and bad UTF-8.
	lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

	reviewType = metav1.TypeMeta{APIVersion: admissionv1.SchemeGroupVersion.String(), Kind: "AdmissionReview"}
)

// ServeHTTP answers a request that it cannot judge with an HTTP error, not a
// denial, so that the webhook's failurePolicy decides what follows.
func (h handler[Spec]) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	defer func() {
		if cause := recover(); cause != nil {
			log.FromContext(r.Context()).Error(nil, "Panic in a webhook", "kind", h.kind.Kind, "cause", cause, "stack", string(debug.Stack()))
			http.Error(w, "nodegate failed on this request; its log has the cause", http.StatusInternalServerError)
		}
	}()
	buffer := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buffer)

	buffer.Reset()
	if _, err := buffer.ReadFrom(http.MaxBytesReader(w, r.Body, maxRequestBytes)); err != nil {
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			http.Error(w, fmt.Sprintf("nodegate takes requests of up to %d MiB", maxRequestBytes>>20), http.StatusRequestEntityTooLarge)
		} else {
			http.Error(w, "nodegate did not get the whole request", http.StatusBadRequest)
		}
		return
	}
	req, err := h.decode(buffer.Bytes())
	if err != nil {
		http.Error(w, "nodegate cannot read the request: "+err.Error(), http.StatusBadRequest)
		return
	}

	answer := admit()
	if req.Operation != admissionv1.Delete {
		if h.policies != nil {
			if req.policies, err = h.policies(r.Context()); err != nil {
				http.Error(w, "nodegate has not listed the NodePolicies yet; try again", http.StatusServiceUnavailable)
				return
			}
		}
		answer = h.answer(r.Context(), req)
	}
	answer.response.UID = req.UID

	buffer.Reset()
	if err := json.MarshalWrite(buffer, &admissionv1.AdmissionReview{TypeMeta: reviewType, Response: &answer.response}, lenient); err != nil {
		http.Error(w, "nodegate cannot write its answer: "+err.Error(), http.StatusInternalServerError)
		return
	}
	noteAnswer(r.Context(), &answer.response, answer.findings)
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(buffer.Bytes()) // The caller has gone, and there is nobody to tell.
}

func (h handler[Spec]) decode(body []byte) (*request[Spec], error) {
	var review struct {
		Request *request[Spec] `json:"request"`
	}
	if err := json.Unmarshal(body, &review, lenient); err != nil {
		return nil, withoutContent(err)
	}
	req := review.Request
	switch {
	case req == nil:
		return nil, errors.New("it is no AdmissionReview with a request")
	case schema.GroupVersionKind(req.Kind) != h.kind:
		return nil, fmt.Errorf("this path serves %s", h.kind)
	case req.Object == nil && req.Operation != admissionv1.Delete:
		return nil, errors.New("it has no object")
	case req.OldObject == nil && req.Operation == admissionv1.Update:
		return nil, errors.New("it is an update with no oldObject")
	}
	return req, nil
}

// withoutContent keeps the place of a decoding error and drops the text, which may be secret.
func withoutContent(err error) error {
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		return fmt.Errorf("the value at %s has the wrong type", rules.Quote(string(semantic.JSONPointer)))
	}
	if syntactic, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("the JSON is malformed at byte %d", syntactic.ByteOffset)
	}
	return errors.New("the JSON is malformed")
}
