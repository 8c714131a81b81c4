package webhooks

import (
	"context"
	"net/http"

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
	return handler[spec]{
		kind:     clusterv1.GroupVersion.WithKind(clusterv1.ClusterKind),
		policies: opts.Policies,
		answer: func(ctx context.Context, req *request[spec]) reply {
			cluster, old := asCluster(req.Object), asCluster(req.OldObject)
			class := classOf(ctx, cache, cluster)
			builtin := func(judged *clusterv1.Cluster) rules.Result {
				in := &topology.Input{Cluster: judged, Class: class}
				if topology.ClassOf(judged) != topology.ClassOf(cluster) {
					in.Class = classOf(ctx, cache, judged)
				}
				return topology.Rules.Check(in)
			}
			restored := rules.Restored(cluster) || topology.Paused(cluster)
			return respond(req, judge(cluster, old, restored, underPolicies(req.policies, old, policy.Cluster, builtin)))
		},
	}
}

func asCluster(o *object[clusterv1.ClusterSpec]) *clusterv1.Cluster {
	if o == nil {
		return nil
	}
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
