package webhooks

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/policy"
	"github.com/nodegate/nodegate/internal/rules"
)

// +kubebuilder:webhook:name=nodepolicy.validate.nodegate.io,path=/validate-nodegate-io-v1alpha1-nodepolicy,groups=nodegate.io,versions=v1alpha1,resources=nodepolicies,verbs=create;update,mutating=false,failurePolicy=fail,matchPolicy=Equivalent,sideEffects=None,timeoutSeconds=10,admissionReviewVersions=v1

// validateNodePolicy reads no stored policy, so none can stand in the way of its own repair.
func validateNodePolicy() http.Handler {
	type spec = v1alpha1.NodePolicySpec
	return handler[spec]{
		kind: v1alpha1.GroupVersion.WithKind("NodePolicy"),
		answer: func(_ context.Context, req *request[spec]) reply {
			var notices []string
			result := judge(req.Object, req.OldObject, false, func(o *object[spec]) rules.Result {
				compiled := policy.Compile(&v1alpha1.NodePolicy{Spec: o.Spec})
				// This is no fault, or a manifest in Git would stop applying by itself.
				if expired, _ := compiled.Expiries(time.Now()); o == req.Object && compiled.Faults.Verdict() != rules.Deny {
					for _, index := range expired {
						notices = append(notices, fmt.Sprintf("spec.exceptions[%d] has expired. Remove or extend it (nodegate)", index))
					}
				}
				return compiled.Faults
			})
			return respond(req, result, notices...)
		},
	}
}
