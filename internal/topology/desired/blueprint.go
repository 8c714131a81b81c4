package desired

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/exp/topology/scope"

	"github.com/nodegate/nodegate/internal/rules"
)

// workingCopy copies what the library writes to, and leaves out what needs a runtime extension.
func workingCopy(blueprint *scope.ClusterBlueprint) (*scope.ClusterBlueprint, error) {
	class := *blueprint.ClusterClass
	class.Spec.Upgrade, class.Spec.Patches = clusterv1.ClusterClassUpgrade{}, nil
	for _, patch := range blueprint.ClusterClass.Spec.Patches {
		switch {
		case patch.External == nil:
			class.Spec.Patches = append(class.Spec.Patches, patch)
		case patch.External.GeneratePatchesExtension != "":
			return nil, problem("Patch " + rules.Quote(patch.Name) + " is external, and only its extension knows what it writes")
		}
	}
	class.Status.Variables = variablesOf(&class)

	working := &scope.ClusterBlueprint{
		ClusterClass:                  &class,
		InfrastructureClusterTemplate: lean(blueprint.InfrastructureClusterTemplate),
		ControlPlane: &scope.ControlPlaneBlueprint{
			Template:                      lean(blueprint.ControlPlane.Template),
			InfrastructureMachineTemplate: lean(blueprint.ControlPlane.InfrastructureMachineTemplate),
			HealthCheck:                   blueprint.ControlPlane.HealthCheck,
		},
		MachineDeployments: map[string]*scope.MachineDeploymentBlueprint{},
		MachinePools:       map[string]*scope.MachinePoolBlueprint{},
	}
	for name, shared := range blueprint.MachineDeployments {
		own := *shared
		own.BootstrapTemplate, own.InfrastructureMachineTemplate = lean(own.BootstrapTemplate), lean(own.InfrastructureMachineTemplate)
		working.MachineDeployments[name] = &own
	}
	for name, shared := range blueprint.MachinePools {
		own := *shared
		own.BootstrapTemplate, own.InfrastructureMachinePoolTemplate = lean(own.BootstrapTemplate), lean(own.InfrastructureMachinePoolTemplate)
		working.MachinePools[name] = &own
	}
	return working, nil
}

// lean copies a template without the bulk that the library would encode again for each patch.
func lean(template *unstructured.Unstructured) *unstructured.Unstructured {
	if template == nil {
		return nil
	}
	template = template.DeepCopy()
	template.SetManagedFields(nil)
	template.SetOwnerReferences(nil)
	unstructured.RemoveNestedField(template.Object, "metadata", "annotations", corev1.LastAppliedConfigAnnotation)
	return template
}

// variablesOf is the status that the class's controller will write. Patches see no variable
// that it lacks, and a class has none yet in a file, and a stale one at admission.
func variablesOf(class *clusterv1.ClusterClass) []clusterv1.ClusterClassStatusVariable {
	var variables []clusterv1.ClusterClassStatusVariable
	inline := map[string]bool{}
	for _, v := range class.Spec.Variables {
		inline[v.Name] = true
		variables = append(variables, clusterv1.ClusterClassStatusVariable{
			Name:        v.Name,
			Definitions: []clusterv1.ClusterClassStatusVariableDefinition{{From: clusterv1.VariableDefinitionFromInline, Required: v.Required, Schema: v.Schema}},
		})
	}
	for _, v := range class.Status.Variables {
		discovered := slices.ContainsFunc(v.Definitions, func(d clusterv1.ClusterClassStatusVariableDefinition) bool {
			return d.From != clusterv1.VariableDefinitionFromInline
		})
		if discovered && !inline[v.Name] {
			variables = append(variables, v)
		}
	}
	return variables
}
