package webhooks

import (
	"context"
	"net/http"

	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/internal/policy"
	"github.com/nodegate/nodegate/internal/rules"
	topologyrules "github.com/nodegate/nodegate/internal/rules/topology"
	"github.com/nodegate/nodegate/internal/topology"
)

// +kubebuilder:webhook:name=clusterclass.validate.nodegate.io,path=/validate-cluster-x-k8s-io-v1beta2-clusterclass,groups=cluster.x-k8s.io,versions=v1beta2,resources=clusterclasses,verbs=create;update,mutating=false,failurePolicy=fail,matchPolicy=Equivalent,sideEffects=None,timeoutSeconds=5,admissionReviewVersions=v1
// +kubebuilder:rbac:groups=cluster.x-k8s.io,resources=clusters,verbs=get;list;watch

func validateClusterClass(cache client.Reader, opts Options) http.Handler {
	type spec = clusterv1.ClusterClassSpec
	return handler[spec]{
		kind:     clusterv1.GroupVersion.WithKind(clusterv1.ClusterClassKind),
		policies: opts.Policies,
		answer: func(ctx context.Context, req *request[spec]) reply {
			class, old := asClusterClass(req.Object), asClusterClass(req.OldObject)
			// This is empty while the cache is, which costs only warnings.
			clusters, _ := topology.ClustersOf(ctx, cache, client.ObjectKeyFromObject(class))
			builtin := func(judged *clusterv1.ClusterClass) rules.Result {
				templates := topology.ForRules(topology.ResolveTemplates(ctx, cache, judged))
				return topologyrules.Rules.Check(&topologyrules.Input{Class: judged, Clusters: clusters, Templates: templates})
			}
			restored := rules.Restored(class) || topologyrules.Paused(class)
			return respond(req, judge(class, old, restored, underPolicies(req.policies, old, policy.ClusterClass, builtin)))
		},
	}
}

func asClusterClass(o *object[clusterv1.ClusterClassSpec]) *clusterv1.ClusterClass {
	if o == nil {
		return nil
	}
	return &clusterv1.ClusterClass{ObjectMeta: o.meta(), Spec: o.Spec}
}
