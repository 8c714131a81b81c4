// Package nodeclass holds the rules for EC2NodeClass and LaunchClass.
package nodeclass

import (
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

// Input is a node class and what is known of its surroundings. Check it from one goroutine at a time.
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

	read readUserData
}

// KubernetesVersion is the major.minor that the nodes will run, or nil when unknown.
func (in *Input) KubernetesVersion() *version.Version {
	if in.SpecVersion == "" {
		return in.ClusterVersion
	}
	// A server reports itself as, say, v1.34.1-eks-3cfe0ce.
	if reported, err := version.ParseSemantic(in.SpecVersion); err == nil && reported.Major() == 1 {
		return version.MajorMinor(1, reported.Minor())
	}
	parsed, err := version.ParseGeneric(in.SpecVersion)
	// The parser skips whatever follows the numbers, so compare what it read.
	if err != nil || parsed.Major() != 1 || len(parsed.Components()) > 3 ||
		parsed.String() != strings.TrimPrefix(in.SpecVersion, "v") {
		return nil
	}
	return version.MajorMinor(parsed.Major(), parsed.Minor())
}

// blank reports a spec that holds nothing but defaults. That is one mistake, not one per required field.
func (in *Input) blank() bool {
	if in.Spec.AMISelectorTerms != nil {
		return false
	}
	spec := *in.Spec
	spec.MetadataOptions = nil
	return reflect.ValueOf(spec).IsZero()
}
