package webhooks

import (
	"context"
	"net/http"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/health"
	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/rules/monitor"
)

var monitorKind = v1alpha1.GroupVersion.WithKind("NodeGroupMonitor")

// +kubebuilder:webhook:name=nodegroupmonitor.validate.nodegate.io,path=/validate-nodegate-io-v1alpha1-nodegroupmonitor,groups=nodegate.io,versions=v1alpha1,resources=nodegroupmonitors,verbs=create;update,mutating=false,failurePolicy=fail,matchPolicy=Equivalent,sideEffects=None,timeoutSeconds=5,admissionReviewVersions=v1

func validateMonitor() http.Handler {
	return handler[monitor.Spec]{
		kind: monitorKind,
		answer: func(_ context.Context, req *request[monitor.Spec]) reply {
			meta := req.Object.meta()
			return respond(req, judge(req.Object, req.OldObject, rules.Restored(&meta), func(o *object[monitor.Spec]) rules.Result {
				return monitor.Rules.Check(&o.Spec)
			}))
		},
	}
}

// +kubebuilder:webhook:name=nodegroupmonitor.default.nodegate.io,path=/mutate-nodegate-io-v1alpha1-nodegroupmonitor,groups=nodegate.io,versions=v1alpha1,resources=nodegroupmonitors,verbs=create;update,mutating=true,failurePolicy=fail,matchPolicy=Equivalent,sideEffects=None,timeoutSeconds=5,admissionReviewVersions=v1

func defaultMonitor() http.Handler {
	return handler[jsontext.Value]{
		kind: monitorKind,
		answer: func(_ context.Context, req *request[jsontext.Value]) reply {
			return patchDefaults(req.Object.Spec, func(spec *monitor.Spec) { health.SetDefaults(&spec.Thresholds) })
		},
	}
}
