// Package topology works out what Cluster API makes of a ClusterClass and its Clusters.
package topology

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/exp/topology/scope"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

// UnresolvedError lists every reference of a class that leads to no template.
type UnresolvedError struct {
	Templates []Template
}

func (e *UnresolvedError) Error() string {
	problems := make([]string, len(e.Templates))
	for i, template := range e.Templates {
		problems[i] = template.Path.String() + ": " + template.Problem()
	}
	return strings.Join(problems, "; ")
}

// Unwrap gives the errors of the reads.
func (e *UnresolvedError) Unwrap() (errs []error) {
	for _, template := range e.Templates {
		if template.Err != nil {
			errs = append(errs, template.Err)
		}
	}
	return errs
}

// Worst is the first template that is certainly absent, or else the first that could not be read.
func (e *UnresolvedError) Worst() Template {
	for _, template := range e.Templates {
		if template.Missing() {
			return template
		}
	}
	return e.Templates[0]
}

// ResolveBlueprint fetches every template of a class, or fails with an *UnresolvedError.
// Topology is left for the caller to fill. The templates may be a cache's own: do not change them.
func ResolveBlueprint(ctx context.Context, reader client.Reader, class *clusterv1.ClusterClass) (*scope.ClusterBlueprint, error) {
	return Assemble(class, ResolveTemplates(ctx, reader, class))
}

// Assemble makes the blueprint from what ResolveTemplates returned.
func Assemble(class *clusterv1.ClusterClass, templates []Template) (*scope.ClusterBlueprint, error) {
	type slot struct {
		role        v1alpha1.TemplateRole
		workerClass string
	}
	found := make(map[slot]*unstructured.Unstructured, len(templates))
	var unresolved []Template
	for _, template := range templates {
		found[slot{template.Role, template.WorkerClass}] = template.Object
		if template.Object == nil {
			unresolved = append(unresolved, template)
		}
	}
	if unresolved != nil {
		return nil, &UnresolvedError{Templates: unresolved}
	}

	blueprint := &scope.ClusterBlueprint{
		ClusterClass:                  class,
		InfrastructureClusterTemplate: found[slot{role: v1alpha1.RoleInfrastructureCluster}],
		ControlPlane: &scope.ControlPlaneBlueprint{
			Template:                      found[slot{role: v1alpha1.RoleControlPlane}],
			InfrastructureMachineTemplate: found[slot{role: v1alpha1.RoleControlPlaneMachine}],
			HealthCheck:                   class.Spec.ControlPlane.HealthCheck,
		},
		MachineDeployments: map[string]*scope.MachineDeploymentBlueprint{},
		MachinePools:       map[string]*scope.MachinePoolBlueprint{},
	}
	for _, worker := range class.Spec.Workers.MachineDeployments {
		blueprint.MachineDeployments[worker.Class] = &scope.MachineDeploymentBlueprint{
			Metadata:                      worker.Metadata,
			BootstrapTemplate:             found[slot{v1alpha1.RoleDeploymentBootstrap, worker.Class}],
			InfrastructureMachineTemplate: found[slot{v1alpha1.RoleDeploymentMachine, worker.Class}],
			HealthCheck:                   worker.HealthCheck,
		}
	}
	for _, worker := range class.Spec.Workers.MachinePools {
		blueprint.MachinePools[worker.Class] = &scope.MachinePoolBlueprint{
			Metadata:                          worker.Metadata,
			BootstrapTemplate:                 found[slot{v1alpha1.RolePoolBootstrap, worker.Class}],
			InfrastructureMachinePoolTemplate: found[slot{v1alpha1.RolePoolInfrastructure, worker.Class}],
		}
	}
	return blueprint, nil
}
