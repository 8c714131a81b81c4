package main

import (
	"encoding/json"

	admissionv1 "k8s.io/api/admission/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// review is an encoded AdmissionReview and what to expect of it.
type review struct {
	uid    types.UID
	body   []byte
	faulty bool
}

// change is a write to the API server. A create has no old object.
type change struct {
	object, old client.Object
	faulty      bool
}

// reviews encodes many distinct changes, so that no cache of requests can flatter a result.
func (b *bench) reviews(generate func(g generator, index int) change) ([]review, error) {
	g := b.generator()
	reviews := make([]review, sized(b, 2000, 50))
	for i := range reviews {
		var err error
		if reviews[i], err = generate(g, i).review(types.UID(g.word() + "-" + g.word())); err != nil {
			return nil, err
		}
	}
	return reviews, nil
}

func (c change) review(uid types.UID) (review, error) {
	gvk := c.object.GetObjectKind().GroupVersionKind()
	gvr, _ := meta.UnsafeGuessKindToResource(gvk)
	kind, resource := metav1.GroupVersionKind(gvk), metav1.GroupVersionResource(gvr)
	request := &admissionv1.AdmissionRequest{
		UID: uid, Kind: kind, RequestKind: &kind, Resource: resource, RequestResource: &resource,
		Name: c.object.GetName(), Namespace: c.object.GetNamespace(), Operation: admissionv1.Create, DryRun: new(false),
		UserInfo: authenticationv1.UserInfo{Username: "bench", Groups: []string{"system:authenticated"}},
		Object:   runtime.RawExtension{Object: c.object},
	}
	if c.old != nil {
		request.Operation, request.OldObject.Object = admissionv1.Update, c.old
	}
	body, err := json.Marshal(admissionv1.AdmissionReview{
		TypeMeta: metav1.TypeMeta{APIVersion: admissionv1.SchemeGroupVersion.String(), Kind: "AdmissionReview"},
		Request:  request,
	})
	return review{uid: uid, body: body, faulty: c.faulty}, err
}
