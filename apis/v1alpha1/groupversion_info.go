// Package v1alpha1 holds the types of the nodegate.io API group.
// +kubebuilder:object:generate=true
// +groupName=nodegate.io
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion names this API.
var GroupVersion = schema.GroupVersion{Group: "nodegate.io", Version: "v1alpha1"}

// AddToScheme registers every kind of this API.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&LaunchClass{}, &LaunchClassList{},
		&NodeClassReport{}, &NodeClassReportList{},
		&BlueprintReport{}, &BlueprintReportList{},
		&TopologyReport{}, &TopologyReportList{},
		&NodeGroupMonitor{}, &NodeGroupMonitorList{},
		&FleetReport{}, &FleetReportList{},
		&NodePolicy{}, &NodePolicyList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
