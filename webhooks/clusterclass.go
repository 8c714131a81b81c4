package webhooks

import (
	"context"
	"net/http"

	admissionv1 "k8s.io/api/admission/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/rules/topology"
)

// +kubebuilder:webhook:name=clusterclass.validate.nodegate.io,path=/validate-cluster-x-k8s-io-v1beta2-clusterclass,groups=cluster.x-k8s.io,versions=v1beta2,resources=clusterclasses,verbs=create;update,mutating=false,failurePolicy=fail,matchPolicy=Equivalent,sideEffects=None,timeoutSeconds=5,admissionReviewVersions=v1
// +kubebuilder:rbac:groups=cluster.x-k8s.io,resources=clusters,verbs=get;list;watch

func validateClusterClass(cache client.Reader) http.Handler {
	type spec = clusterv1.ClusterClassSpec
	return handler[spec]{
		kind: clusterv1.GroupVersion.WithKind(clusterv1.ClusterClassKind),
		answer: func(ctx context.Context, req *request[spec]) admissionv1.AdmissionResponse {
			class := asClusterClass(req.Object)
			clusters := clustersOf(ctx, cache, class)
			result := judge(req, rules.Restored(class) || topology.Paused(class), func(o *object[spec]) rules.Result {
				return topology.Rules.Check(&topology.Input{Class: asClusterClass(o), Clusters: clusters})
			})
			return respond(req, result)
		},
	}
}

func asClusterClass(o *object[clusterv1.ClusterClassSpec]) *clusterv1.ClusterClass {
	return &clusterv1.ClusterClass{ObjectMeta: o.meta(), Spec: o.Spec}
}

const indexClusterByClass = "spec.topology.classRef"

func classOfCluster(object client.Object) []string {
	return []string{topology.ClassOf(object.(*clusterv1.Cluster)).String()}
}

// clustersOf is empty while the cache is, which costs only warnings.
func clustersOf(ctx context.Context, cache client.Reader, class *clusterv1.ClusterClass) []*clusterv1.Cluster {
	var list clusterv1.ClusterList
	ofClass := client.MatchingFields{indexClusterByClass: client.ObjectKeyFromObject(class).String()}
	if cache.List(ctx, &list, ofClass, client.UnsafeDisableDeepCopy) != nil {
		return nil
	}
	clusters := make([]*clusterv1.Cluster, len(list.Items))
	for i := range list.Items {
		clusters[i] = &list.Items[i]
	}
	return clusters
}
