package webhooks

import (
	"context"
	"net/http"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/nodeclass"
	"github.com/nodegate/nodegate/internal/policy"
	"github.com/nodegate/nodegate/internal/rules"
	nodeclassrules "github.com/nodegate/nodegate/internal/rules/nodeclass"
)

var launchClassKind = v1alpha1.GroupVersion.WithKind("LaunchClass")

// +kubebuilder:webhook:name=launchclass.validate.nodegate.io,path=/validate-nodegate-io-v1alpha1-launchclass,groups=nodegate.io,versions=v1alpha1,resources=launchclasses,verbs=create;update,mutating=false,failurePolicy=fail,matchPolicy=Equivalent,sideEffects=None,timeoutSeconds=5,admissionReviewVersions=v1

func validateLaunchClass(opts Options) http.Handler {
	type spec = v1alpha1.LaunchClassSpec
	view := func(o *object[spec]) policy.Object { return policy.LaunchClass(new(o.meta()), &o.Spec) }
	return handler[spec]{
		kind:     launchClassKind,
		policies: opts.Policies,
		answer: func(_ context.Context, req *request[spec]) reply {
			meta := req.Object.meta()
			result := judge(req.Object, req.OldObject, rules.Restored(&meta), underPolicies(req.policies, req.OldObject, view, func(o *object[spec]) rules.Result {
				return nodeclassrules.Rules.Check(&nodeclassrules.Input{
					Spec:           &o.Spec.NodeClassSpec,
					SpecVersion:    o.Spec.KubernetesVersion,
					ClusterVersion: opts.KubernetesVersion(),
				})
			}))
			return respond(req, result)
		},
	}
}

// +kubebuilder:webhook:name=launchclass.default.nodegate.io,path=/mutate-nodegate-io-v1alpha1-launchclass,groups=nodegate.io,versions=v1alpha1,resources=launchclasses,verbs=create;update,mutating=true,failurePolicy=fail,matchPolicy=Equivalent,sideEffects=None,timeoutSeconds=5,admissionReviewVersions=v1

func defaultLaunchClass(opts Options) http.Handler {
	return handler[jsontext.Value]{
		kind:     launchClassKind,
		policies: opts.Policies,
		answer: func(_ context.Context, req *request[jsontext.Value]) reply {
			return patchDefaults(req.Object.Spec, func(spec *v1alpha1.LaunchClassSpec) {
				nodeclass.Default(&spec.NodeClassSpec)
				req.policies.DefaultTags(policy.LaunchClass(new(req.Object.meta()), spec), time.Now())
			})
		},
	}
}
