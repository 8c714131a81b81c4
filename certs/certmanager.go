package certs

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

var certManager = schema.GroupVersion{Group: "cert-manager.io", Version: "v1"}

// resource is what nodegate reads of a Certificate, CertificateRequest or Issuer.
// Importing cert-manager's own types would tie the binary to its dependencies.
type resource struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		SecretName string `json:"secretName"`
		IssuerRef  struct {
			Group string `json:"group"`
			Kind  string `json:"kind"`
			Name  string `json:"name"`
		} `json:"issuerRef"`
		CA struct {
			SecretName string `json:"secretName"`
		} `json:"ca"`
	} `json:"spec"`
	Status struct {
		Conditions  []metav1.Condition `json:"conditions"`
		RenewalTime *metav1.Time       `json:"renewalTime"`
	} `json:"status"`
}

func get(ctx context.Context, reader client.Reader, kind string, key client.ObjectKey) (*resource, error) {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(certManager.WithKind(kind))
	if err := reader.Get(ctx, key, object); err != nil {
		return nil, err
	}
	read := &resource{}
	return read, runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, read)
}

func list(ctx context.Context, reader client.Reader, kind, namespace string) ([]*resource, error) {
	objects := &unstructured.UnstructuredList{}
	objects.SetGroupVersionKind(certManager.WithKind(kind + "List"))
	if err := reader.List(ctx, objects, client.InNamespace(namespace)); err != nil {
		return nil, err
	}
	var read struct {
		Items []*resource `json:"items"`
	}
	err := runtime.DefaultUnstructuredConverter.FromUnstructured(objects.UnstructuredContent(), &read)
	return read.Items, err
}
