package rollout

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/exp/topology/scope"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/internal/impact"
	"github.com/nodegate/nodegate/internal/topology/desired"
)

// readCopies gives the groups their copies of the class's templates, which show an edit that has yet to arrive.
func readCopies(ctx context.Context, reader client.Reader, cluster *clusterv1.Cluster, blueprint *scope.ClusterBlueprint, groups []desired.Group) {
	read := func(template *unstructured.Unstructured, name string) *unstructured.Unstructured {
		if template == nil || name == "" {
			return nil
		}
		live, lean := &unstructured.Unstructured{}, &unstructured.Unstructured{}
		live.SetGroupVersionKind(template.GroupVersionKind())
		err := reader.Get(ctx, client.ObjectKey{Namespace: cluster.Namespace, Name: name}, live, client.UnsafeDisableDeepCopy)
		// The manager's cache drops this part.
		if _, whole, _ := unstructured.NestedFieldNoCopy(live.Object, "spec", "template", "spec"); err != nil || !whole {
			return nil
		}
		lean.SetGroupVersionKind(live.GroupVersionKind())
		lean.Object["spec"] = live.Object["spec"]
		return lean
	}
	classes := map[string]*scope.MachineDeploymentBlueprint{}
	for _, worker := range cluster.Spec.Topology.Workers.MachineDeployments {
		classes[worker.Name] = blueprint.MachineDeployments[worker.Class]
	}
	for i := range groups {
		g := &groups[i]
		switch class := classes[g.Worker]; {
		case g.Worker == "":
			g.InfrastructureCopy = read(blueprint.ControlPlane.InfrastructureMachineTemplate, g.Infrastructure)
		case g.Kind == impact.KindDeployment && class != nil:
			g.InfrastructureCopy, g.BootstrapCopy = read(class.InfrastructureMachineTemplate, g.Infrastructure), read(class.BootstrapTemplate, g.Bootstrap)
		}
	}
}
