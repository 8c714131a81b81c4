package schema

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/nodegate/nodegate/internal/rules"
)

func checkMetadata(kind *Kind, written *metav1.ObjectMeta) (found []rules.Finding) {
	// The name and namespace are completed as kubectl and the API server would.
	sent := metav1.ObjectMeta{Name: written.Name, Labels: written.Labels, Annotations: written.Annotations}
	if sent.Name == "" && written.GenerateName != "" {
		sent.Name, sent.GenerateName = "generated", written.GenerateName
	}
	if kind.Namespaced {
		sent.Namespace = cmp.Or(written.Namespace, metav1.NamespaceDefault)
	}
	path := field.NewPath("metadata")
	for _, err := range validation.ValidateObjectMeta(&sent, kind.Namespaced, validation.NameIsDNSSubdomain, path) {
		reason, _, _ := strings.Cut(err.Detail, " (e.g.")
		refused := "this"
		// Only names, keys and label values are ever the bad value.
		if text, _ := err.BadValue.(string); err.Type == field.ErrorTypeInvalid {
			refused = rules.Quote(text)
		}
		found = append(found, finding(metadata, path.Child(strings.TrimPrefix(err.Field, "metadata.")),
			"The API server refuses "+refused+": "+reason, ""))
	}
	slices.SortStableFunc(found, func(a, b rules.Finding) int { return strings.Compare(a.Problem, b.Problem) })
	return found
}
