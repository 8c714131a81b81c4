// Package nodeclass holds the rules for EC2NodeClass and LaunchClass.
package nodeclass

import (
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

// Input is a node class and what is known of its surroundings.
type Input struct {
	Spec *v1alpha1.NodeClassSpec
	// SpecVersion is a LaunchClass's kubernetesVersion as typed. It overrides ClusterVersion.
	SpecVersion string
	// ClusterVersion is nil when unknown.
	ClusterVersion *version.Version
	// Admitted says that the cluster's own EC2NodeClass CRD took the spec. That CRD may be
	// newer than nodegate, so a family, type or term that nodegate cannot read is no fault.
	Admitted bool
	// ProfileExists says that Karpenter has already made the instance profile for this role.
	ProfileExists bool
}

// KubernetesVersion is the version that the nodes will run, or nil when unknown.
func (in *Input) KubernetesVersion() *version.Version {
	if in.SpecVersion == "" {
		return in.ClusterVersion
	}
	parsed, err := version.ParseMajorMinor(in.SpecVersion)
	if err != nil {
		return nil
	}
	return parsed
}
