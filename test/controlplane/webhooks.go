package controlplane

import (
	"errors"
	"fmt"
	"io"
	"strings"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// Kustomize renders a folder of config/ as `kubectl apply -k` would.
func (cp *ControlPlane) Kustomize(folder string) ([]*unstructured.Unstructured, error) {
	rendered, err := output(cp.Kubectl("kustomize", Path("config", folder)))
	if err != nil {
		return nil, err
	}
	return Objects(rendered)
}

// Objects parses a stream of YAML documents.
func Objects(manifests string) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(manifests))
	for {
		object := &unstructured.Unstructured{}
		if err := decoder.Decode(object); errors.Is(err, io.EOF) {
			return objects, nil
		} else if err != nil {
			return nil, fmt.Errorf("reading document %d: %w", len(objects)+1, err)
		}
		if object.Object != nil {
			objects = append(objects, object)
		}
	}
}

func (cp *ControlPlane) shippedWebhooks() (envtest.WebhookInstallOptions, error) {
	opts := envtest.WebhookInstallOptions{MaxTime: patience}
	objects, err := cp.Kustomize("default")
	if err != nil {
		return opts, err
	}
	for _, object := range objects {
		switch object.GetKind() {
		case "ValidatingWebhookConfiguration":
			configuration := &admissionregistrationv1.ValidatingWebhookConfiguration{}
			err = errors.Join(err, cp.Scheme.Convert(object, configuration, nil))
			opts.ValidatingWebhooks = append(opts.ValidatingWebhooks, configuration)
		case "MutatingWebhookConfiguration":
			configuration := &admissionregistrationv1.MutatingWebhookConfiguration{}
			err = errors.Join(err, cp.Scheme.Convert(object, configuration, nil))
			opts.MutatingWebhooks = append(opts.MutatingWebhooks, configuration)
		}
	}
	return opts, err
}
