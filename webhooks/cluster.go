package webhooks

import (
	"context"
	"net/http"

	admissionv1 "k8s.io/api/admission/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/internal/policy"
	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/rules/topology"
)

// +kubebuilder:webhook:name=cluster.validate.nodegate.io,path=/validate-cluster-x-k8s-io-v1beta2-cluster,groups=cluster.x-k8s.io,versions=v1beta2,resources=clusters,verbs=create;update,mutating=false,failurePolicy=fail,matchPolicy=Equivalent,sideEffects=None,timeoutSeconds=5,admissionReviewVersions=v1
// +kubebuilder:rbac:groups=cluster.x-k8s.io,resources=clusterclasses,verbs=get;list;watch

func validateCluster(cache client.Reader, opts Options) http.Handler {
	type spec = clusterv1.ClusterSpec
	view := func(o *object[spec]) policy.Object { return policy.Cluster(asCluster(o)) }
	return handler[spec]{
		kind:     clusterv1.GroupVersion.WithKind(clusterv1.ClusterKind),
		policies: opts.Policies,
		answer: func(ctx context.Context, req *request[spec]) admissionv1.AdmissionResponse {
			cluster := asCluster(req.Object)
			result := judge(req, rules.Restored(cluster) || topology.Paused(cluster), underPolicies(req, view, func(o *object[spec]) rules.Result {
				cluster := asCluster(o)
				return topology.Rules.Check(&topology.Input{Cluster: cluster, Class: classOf(ctx, cache, cluster)})
			}))
			return respond(req, result)
		},
	}
}

func asCluster(o *object[clusterv1.ClusterSpec]) *clusterv1.Cluster {
	return &clusterv1.Cluster{ObjectMeta: o.meta(), Spec: o.Spec}
}

// classOf is nil when the cache lacks the class, which leaves the rules that need it unchecked.
func classOf(ctx context.Context, cache client.Reader, cluster *clusterv1.Cluster) *clusterv1.ClusterClass {
	class := &clusterv1.ClusterClass{}
	if cache.Get(ctx, topology.ClassOf(cluster), class, client.UnsafeDisableDeepCopy) != nil {
		return nil
	}
	return class
}
