package operator

import (
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/controllers/nodegroup/groups"
	"github.com/nodegate/nodegate/controllers/topology"
	"github.com/nodegate/nodegate/internal/capa"
	"github.com/nodegate/nodegate/internal/karpenter"
	"github.com/nodegate/nodegate/internal/kinds"
)

// strip drops from each cached object what nodegate never reads. It is one
// default transform, since a transform by kind needs the kind's CRD at start.
func strip(object any) (any, error) {
	switch typed := object.(type) {
	case *apiextensionsv1.CustomResourceDefinition:
		kinds.StripCRD(typed)
	case *karpenter.NodeClaim:
		typed.Strip()
	case *capa.AWSMachine:
		typed.Strip()
	case *corev1.Node:
		groups.StripNode(typed)
	default:
		topology.Slim(object)
	}
	if meta, ok := object.(metav1.Object); ok && meta.GetManagedFields() != nil {
		meta.SetManagedFields(nil)
	}
	return object, nil
}
