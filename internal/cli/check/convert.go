package check

import (
	"context"
	"errors"
	"regexp"
	"sync"

	clusterv1beta1 "sigs.k8s.io/cluster-api/api/core/v1beta1" //nolint:staticcheck // It is read because it is deprecated.
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/core/webhooks/conversion"

	"github.com/nodegate/nodegate/internal/rules/schema"
)

// olderVersion is what Cluster API still serves, and converts before a webhook sees it.
const olderVersion = "v1beta1"

// The conversion's own words may quote the object.
var errConversion = errors.New("this object cannot be converted from v1beta1. Check the apiVersion of its references")

func convertCluster(s subject, object *schema.Object[clusterv1beta1.ClusterSpec]) (examined, error) {
	older, cluster := &clusterv1beta1.Cluster{ObjectMeta: object.Metadata, Spec: object.Spec}, &clusterv1.Cluster{}
	if conversion.ConvertClusterV1Beta1ToHub(context.Background(), older, cluster) != nil {
		return examined{}, errConversion
	}
	s.converted = true
	return examineCluster(s, &schema.Object[clusterv1.ClusterSpec]{Metadata: cluster.ObjectMeta, Spec: cluster.Spec})
}

func convertClusterClass(s subject, object *schema.Object[clusterv1beta1.ClusterClassSpec]) (examined, error) {
	older, class := &clusterv1beta1.ClusterClass{ObjectMeta: object.Metadata, Spec: object.Spec}, &clusterv1.ClusterClass{}
	if conversion.ConvertClusterClassV1Beta1ToHub(context.Background(), older, class) != nil {
		return examined{}, errConversion
	}
	s.converted = true
	return examineClusterClass(s, &schema.Object[clusterv1.ClusterClassSpec]{Metadata: class.ObjectMeta, Spec: class.Spec})
}

var movedOutOfTemplate = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(spec\.workers\.\w+\[\d+\])(\.(?:metadata|bootstrap|infrastructure))`)
})

// olderPath is where v1beta1 keeps a field of a worker class. Other fields that moved are located by their parent.
func olderPath(path string) string {
	return movedOutOfTemplate().ReplaceAllString(path, "$1.template$2")
}
