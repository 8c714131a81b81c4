package upstream

import (
	"context"
	"slices"

	karpenterapis "github.com/aws/karpenter-provider-aws/pkg/apis"
	. "github.com/onsi/gomega"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

// crdServer judges an EC2NodeClass with Karpenter's CRD and the API server's own libraries.
type crdServer struct {
	schema  *schema.Structural
	openAPI validation.SchemaValidator
	cel     *cel.Validator
}

func newCRDServer(g Gomega) *crdServer {
	index := slices.IndexFunc(karpenterapis.CRDs, func(crd *apiextensionsv1.CustomResourceDefinition) bool {
		return crd.Spec.Names.Kind == "EC2NodeClass"
	})
	var props apiextensions.JSONSchemaProps
	g.Expect(apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(
		karpenterapis.CRDs[index].Spec.Versions[0].Schema.OpenAPIV3Schema, &props, nil)).To(Succeed())
	structural, err := schema.NewStructural(&props)
	g.Expect(err).NotTo(HaveOccurred())
	openAPI, _, err := validation.NewSchemaValidator(&props)
	g.Expect(err).NotTo(HaveOccurred())
	return &crdServer{structural, openAPI, cel.NewValidator(structural, true, celconfig.PerCallLimit)}
}

func (s *crdServer) create(object map[string]any) field.ErrorList {
	object = runtime.DeepCopyJSON(object)
	pruning.Prune(object, s.schema, true)
	defaulting.PruneNonNullableNullsWithoutDefaults(object, s.schema)
	defaulting.Default(object, s.schema)
	errs := validation.ValidateCustomResource(nil, object, s.openAPI)
	if slices.ContainsFunc(errs, func(err *field.Error) bool { return err.Type == field.ErrorTypeTypeInvalid }) {
		return errs
	}
	broken, _ := s.cel.Validate(context.Background(), nil, s.schema, object, nil, celconfig.RuntimeCELCostBudget)
	return append(errs, broken...)
}

func (s *crdServer) spec() *schema.Structural {
	return new(s.schema.Properties["spec"])
}

// celMessages lists what each CEL rule at or below the node says when it is broken.
func celMessages(node *schema.Structural) (messages []string) {
	for _, rule := range node.XValidations {
		messages = append(messages, rule.Message)
	}
	for _, property := range node.Properties {
		messages = append(messages, celMessages(&property)...)
	}
	if node.Items != nil {
		messages = append(messages, celMessages(node.Items)...)
	}
	return messages
}
