package webhooks

import (
	"context"
	"errors"
	"net/http"
	"time"

	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/internal/impact"
	"github.com/nodegate/nodegate/internal/karpenter"
	"github.com/nodegate/nodegate/internal/kinds"
	"github.com/nodegate/nodegate/internal/policy"
	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/rules/nodeclass"
)

// +kubebuilder:webhook:name=ec2nodeclass.validate.nodegate.io,path=/validate-karpenter-k8s-aws-v1-ec2nodeclass,groups=karpenter.k8s.aws,versions=v1,resources=ec2nodeclasses,verbs=create;update,mutating=false,failurePolicy=fail,matchPolicy=Equivalent,sideEffects=None,timeoutSeconds=5,admissionReviewVersions=v1

func validateEC2NodeClass(cache client.Reader, opts Options) http.Handler {
	type spec = impact.OpenSpec
	view := func(o *object[spec]) policy.Object { return policy.EC2NodeClass(new(o.meta()), &o.Spec.NodeClassSpec) }
	return handler[spec]{
		kind:     karpenter.AWSGroupVersion.WithKind("EC2NodeClass"),
		policies: opts.Policies,
		answer: func(ctx context.Context, req *request[spec]) reply {
			meta := req.Object.meta()
			result := judge(req.Object, req.OldObject, rules.Restored(&meta), underPolicies(req.policies, req.OldObject, view, func(o *object[spec]) rules.Result {
				return nodeclass.Rules.Check(&nodeclass.Input{
					Spec:           &o.Spec.NodeClassSpec,
					ClusterVersion: opts.KubernetesVersion(),
					Admitted:       true,
					ProfileExists:  req.OldObject != nil && ptr.Equal(o.Spec.Role, req.OldObject.Spec.Role),
				})
			}))
			if req.OldObject == nil || result.Verdict() == rules.Deny {
				return respond(req, result)
			}
			edit := impact.NodeClassEdit{
				Before: &req.OldObject.Spec, After: &req.Object.Spec,
				HashVersion: req.OldObject.Metadata.Annotations[impact.AnnotationHashVersion],
			}
			nodes, counted := opts.Fleet.Of(meta.Name)
			replacement := edit.Replaces(nodes)
			if req.policies != nil && replacement.Effect != impact.None {
				uncounted := !counted && !errors.Is(cache.Get(ctx, client.ObjectKey{}, &karpenter.NodeClaim{}), kinds.ErrNotInstalled)
				result.Findings = append(result.Findings, limit(req, view(req.Object), replacement.Possible.Nodes, uncounted)...)
			}
			if warning := replacement.Warning(counted); warning != "" {
				return respond(req, result, warning)
			}
			return respond(req, result)
		},
	}
}

// limit applies the policies' limits on replacements to an update.
func limit(req *request[impact.OpenSpec], class policy.Object, nodes int, uncounted bool) []rules.Finding {
	before, after := req.OldObject, req.Object
	return req.policies.Limit(class, policy.Change{
		Nodes: nodes, Uncounted: uncounted, Digest: policy.Digest(after.Metadata.Name, &before.Spec, &after.Spec),
		Before: before.Metadata.Annotations, After: after.Metadata.Annotations,
	}, time.Now()).Findings
}
