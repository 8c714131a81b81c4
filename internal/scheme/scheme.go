// Package scheme lists every kind that nodegate reads or writes as a Go type.
package scheme

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/capa"
	"github.com/nodegate/nodegate/internal/karpenter"
)

// New builds the scheme. It is no package variable, so that offline commands do not pay for it.
func New() *runtime.Scheme {
	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(clientgoscheme.AddToScheme, apiextensionsv1.AddToScheme,
		v1alpha1.AddToScheme, karpenter.AddToScheme, clusterv1.AddToScheme, capa.AddToScheme)
	utilruntime.Must(builder.AddToScheme(scheme))
	return scheme
}
