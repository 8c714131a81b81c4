package controlplane

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/test/builder"
)

// Providers loads kubeadm's bootstrap and control plane CRDs, and those of Cluster API's
// stand-in provider: GenericInfrastructureCluster, -Machine and -MachinePool, with their templates.
func Providers() ([]*apiextensionsv1.CustomResourceDefinition, error) {
	crds, err := FromModule("sigs.k8s.io/cluster-api", "bootstrap/kubeadm/config/crd/bases", "controlplane/kubeadm/config/crd/bases")()
	for _, crd := range crds {
		// Upstream's kustomization adds the contract label.
		crd.Labels = map[string]string{clusterv1.GroupVersion.String(): clusterv1.GroupVersion.Version}
	}
	for _, crd := range []*apiextensionsv1.CustomResourceDefinition{
		builder.GenericInfrastructureClusterCRD, builder.GenericInfrastructureClusterTemplateCRD,
		builder.GenericInfrastructureMachineCRD, builder.GenericInfrastructureMachineTemplateCRD,
		builder.GenericInfrastructureMachinePoolCRD, builder.GenericInfrastructureMachinePoolTemplateCRD,
	} {
		crds = append(crds, crd.DeepCopy())
	}
	return crds, err
}
