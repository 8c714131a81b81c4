package main

import (
	"encoding/json"
	"net/http"

	admissionv1 "k8s.io/api/admission/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/uuid"
)

// reviews are what the API server sends to a webhook.
func reviews(changes []change) ([]request, error) { return encodeAll(changes, change.review) }

func encodeAll(changes []change, encode func(change) (request, error)) (requests []request, err error) {
	requests = make([]request, len(changes))
	for i := 0; i < len(changes) && err == nil; i++ {
		requests[i], err = encode(changes[i])
	}
	return requests, err
}

func (c change) review() (request, error) {
	gvk := c.object.GetObjectKind().GroupVersionKind()
	gvr, _ := meta.UnsafeGuessKindToResource(gvk)
	kind, resource := metav1.GroupVersionKind(gvk), metav1.GroupVersionResource(gvr)
	asked := &admissionv1.AdmissionRequest{
		UID: uuid.NewUUID(), Kind: kind, RequestKind: &kind, Resource: resource, RequestResource: &resource,
		Name: c.object.GetName(), Namespace: c.object.GetNamespace(), Operation: admissionv1.Create, DryRun: new(false),
		UserInfo: authenticationv1.UserInfo{Username: "bench", Groups: []string{"system:authenticated"}},
		Object:   runtime.RawExtension{Object: c.object},
	}
	if c.old != nil {
		asked.Operation, asked.OldObject.Object = admissionv1.Update, c.old
	}
	body, err := json.Marshal(admissionv1.AdmissionReview{
		TypeMeta: metav1.TypeMeta{APIVersion: admissionv1.SchemeGroupVersion.String(), Kind: "AdmissionReview"},
		Request:  asked,
	})
	allowed := answer{statuses: []int{http.StatusOK}, holds: [][]byte{[]byte(asked.UID), []byte(`"allowed":true`)}}
	denied := answer{statuses: []int{http.StatusOK}, holds: [][]byte{[]byte(asked.UID), []byte(`"allowed":false`)}}
	return request{method: http.MethodPost, body: body, faulty: c.faulty, allowed: allowed, denied: denied}, err
}
