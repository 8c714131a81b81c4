// Package capa holds the one field that nodegate reads of Cluster API's AWS provider.
// The types drop unknown fields, so they must never be written back.
// +kubebuilder:object:generate=true
// +kubebuilder:skip
package capa

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
)

// AWSMachineKind is the kind that a Machine's infrastructureRef names on AWS.
var AWSMachineKind = schema.GroupVersionKind{Group: "infrastructure.cluster.x-k8s.io", Version: "v1beta2", Kind: "AWSMachine"}

// AddToScheme registers the kinds of this package.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(AWSMachineKind.GroupVersion(), &AWSMachine{}, &AWSMachineList{})
	metav1.AddToGroupVersion(scheme, AWSMachineKind.GroupVersion())
	return nil
}

// AWSMachine is the EC2 instance of a Machine.
// +kubebuilder:object:root=true
type AWSMachine struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec AWSMachineSpec `json:"spec,omitempty"`
}

// AWSMachineSpec is what the instance was launched with.
type AWSMachineSpec struct {
	AMI AMIReference `json:"ami,omitempty"`
}

// AMIReference has no id if the provider looks the AMI up.
type AMIReference struct {
	ID string `json:"id,omitempty"`
}

// AWSMachineList is a list of AWSMachines.
// +kubebuilder:object:root=true
type AWSMachineList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []AWSMachine `json:"items"`
}

// Strip keeps only the name, and the label that says which group the instance is in.
func (m *AWSMachine) Strip() {
	labels := map[string]string{}
	for _, key := range []string{clusterv1.MachineDeploymentNameLabel, clusterv1.MachinePoolNameLabel} {
		if value, has := m.Labels[key]; has {
			labels[key] = value
		}
	}
	m.ObjectMeta = metav1.ObjectMeta{Namespace: m.Namespace, Name: m.Name, ResourceVersion: m.ResourceVersion, Labels: labels}
}
