package webhooks

import (
	"context"
	"net/http"

	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/utils/ptr"

	"github.com/nodegate/nodegate/internal/fleet"
	"github.com/nodegate/nodegate/internal/impact"
	"github.com/nodegate/nodegate/internal/karpenter"
	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/rules/nodeclass"
)

// +kubebuilder:webhook:name=ec2nodeclass.validate.nodegate.io,path=/validate-karpenter-k8s-aws-v1-ec2nodeclass,groups=karpenter.k8s.aws,versions=v1,resources=ec2nodeclasses,verbs=create;update,mutating=false,failurePolicy=fail,matchPolicy=Equivalent,sideEffects=None,timeoutSeconds=5,admissionReviewVersions=v1

func validateEC2NodeClass(fleet *fleet.Fleet, kubernetesVersion func() *version.Version) http.Handler {
	type spec = impact.OpenSpec
	return handler[spec]{
		kind: karpenter.AWSGroupVersion.WithKind("EC2NodeClass"),
		answer: func(_ context.Context, req *request[spec]) admissionv1.AdmissionResponse {
			meta := req.Object.meta()
			result := judge(req, rules.Restored(&meta), func(o *object[spec]) rules.Result {
				return nodeclass.Rules.Check(&nodeclass.Input{
					Spec:           &o.Spec.NodeClassSpec,
					ClusterVersion: kubernetesVersion(),
					Admitted:       true,
					ProfileExists:  req.OldObject != nil && ptr.Equal(o.Spec.Role, req.OldObject.Spec.Role),
				})
			})
			if req.OldObject == nil || result.Verdict() == rules.Deny {
				return respond(req, result)
			}
			edit := impact.NodeClassEdit{
				Before: &req.OldObject.Spec, After: &req.Object.Spec,
				HashVersion: req.OldObject.Metadata.Annotations[impact.AnnotationHashVersion],
			}
			nodes, counted := fleet.Of(meta.Name)
			if warning := edit.Replaces(nodes).Warning(counted); warning != "" {
				return respond(req, result, warning)
			}
			return respond(req, result)
		},
	}
}
