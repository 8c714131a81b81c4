package desired

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/controllers/clustercache"
	capiadmission "sigs.k8s.io/cluster-api/core/webhooks/admission"
	"sigs.k8s.io/cluster-api/exp/topology/desiredstate"
	"sigs.k8s.io/cluster-api/exp/topology/scope"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/nodegate/nodegate/internal/impact"
	"github.com/nodegate/nodegate/internal/rules"
)

// state is the desired state of one Cluster.
type state struct {
	infrastructure *unstructured.Unstructured
	groups         map[groupID]*impact.Desired
}

// render runs templates that users wrote, so only a child process may call it.
func render(source Source, groups []Group) (*state, error) {
	ctx := logr.NewContext(admission.NewContextWithRequest(context.Background(), admission.Request{}), logr.Discard())
	blueprint, err := workingCopy(source.Blueprint)
	if err != nil {
		return nil, err
	}
	cluster := source.Cluster.DeepCopy()
	if err := admit(ctx, cluster, blueprint.ClusterClass); err != nil {
		return nil, err
	}
	s := scope.New(cluster)
	s.Blueprint, blueprint.Topology = blueprint, cluster.Spec.Topology
	settle(s, groups)

	server := noServer{controlPlaneVersion: blueprint.ControlPlane.Template.GroupVersionKind().Version}
	generator, err := desiredstate.NewGenerator(server, clustercache.NewFakeEmptyClusterCache(), nil, nil, nil)
	if err != nil {
		return nil, err
	}
	generated, err := generator.Generate(ctx, s)
	if err != nil {
		return nil, blamePatch(err, blueprint.ClusterClass)
	}
	return collect(ctx, generated, s.UpgradeTracker)
}

// admit defaults and checks the Cluster as Cluster API does before it builds anything.
func admit(ctx context.Context, cluster *clusterv1.Cluster, class *clusterv1.ClusterClass) error {
	cluster.Spec.Topology.Version = "v" + strings.TrimPrefix(cluster.Spec.Topology.Version, "v")
	faults := append((&capiadmission.Cluster{}).DefaultAndValidateVariables(ctx, cluster, nil, class), capiadmission.ValidateClusterForClusterClass(cluster, class)...)
	if len(faults) == 0 {
		return nil
	}
	// The rest of the path would lead into the variable's value.
	path, _, _ := strings.Cut(faults[0].Field, "].value")
	if path != faults[0].Field {
		path += "]"
	}
	return problem("The Cluster's " + rules.Quote(path) + " does not fit its class, so Cluster API refuses it or stops reconciling it")
}

func blamePatch(err error, class *clusterv1.ClusterClass) error {
	for _, patch := range class.Spec.Patches {
		if strings.Contains(err.Error(), fmt.Sprintf("patches for patch %q: ", patch.Name)) {
			return problem("Patch " + rules.Quote(patch.Name) + " fails, so Cluster API stops reconciling the Cluster")
		}
	}
	return err
}

func collect(ctx context.Context, generated *scope.ClusterState, upgrades *scope.UpgradeTracker) (*state, error) {
	groups := map[groupID]*impact.Desired{
		{}: {Object: generated.ControlPlane.Object, Infrastructure: generated.ControlPlane.InfrastructureMachineTemplate},
	}
	var failures []error
	convert := func(object runtime.Object) *unstructured.Unstructured {
		content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
		failures = append(failures, err)
		return &unstructured.Unstructured{Object: content}
	}
	for name, deployment := range generated.MachineDeployments {
		// Spelling out the default strategy is no change. Replicas are defaulted from the live count, so not here.
		replicas := deployment.Object.Spec.Replicas
		deployment.Object.Spec.Replicas = new(int32)
		failures = append(failures, (&capiadmission.MachineDeployment{}).Default(ctx, deployment.Object))
		deployment.Object.Spec.Replicas = replicas
		groups[groupID{impact.KindDeployment, name}] = &impact.Desired{
			Object: convert(deployment.Object), Infrastructure: deployment.InfrastructureMachineTemplate, Bootstrap: deployment.BootstrapTemplate,
			Deferred: upgrades.MachineDeployments.IsPendingUpgrade(deployment.Object.Name),
		}
	}
	for name, pool := range generated.MachinePools {
		groups[groupID{impact.KindPool, name}] = &impact.Desired{
			Object: convert(pool.Object), Infrastructure: pool.InfrastructureMachinePoolObject, Bootstrap: pool.BootstrapObject,
			Deferred: upgrades.MachinePools.IsPendingUpgrade(pool.Object.Name),
		}
	}
	return &state{infrastructure: generated.InfrastructureCluster, groups: groups}, errors.Join(failures...)
}
