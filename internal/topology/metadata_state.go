package topology

import (
	"cmp"
	"context"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/internal/kinds"
)

// Reader reads a management cluster that has the indexes of Index.
type Reader interface {
	client.Reader
	// Kind completes a reference that has no version.
	Kind(schema.GroupKind) (schema.GroupVersionKind, error)
}

// State is the live objects of one Cluster, as far as they hold machines.
type State struct {
	cluster *clusterv1.Cluster
	// controlPlane is nil while the Cluster names none, or with controlPlaneErr.
	controlPlane    *unstructured.Unstructured
	controlPlaneErr error
	deployments     []*clusterv1.MachineDeployment
	pools           []*clusterv1.MachinePool
	sets            map[controllerKey][]*clusterv1.MachineSet
	machines        map[controllerKey][]*clusterv1.Machine
}

type controllerKey struct{ kind, name string }

// LoadState reads a Cluster's groups and Machines. Workers outside its topology are left out.
func LoadState(ctx context.Context, reader Reader, cluster *clusterv1.Cluster) (*State, error) {
	var (
		deployments clusterv1.MachineDeploymentList
		sets        clusterv1.MachineSetList
		pools       clusterv1.MachinePoolList
		machines    clusterv1.MachineList
	)
	for _, list := range []client.ObjectList{&deployments, &sets, &pools, &machines} {
		if err := reader.List(ctx, list, OfCluster(cluster)...); err != nil && !errors.Is(err, kinds.ErrNotInstalled) {
			return nil, err
		}
	}
	state := &State{cluster: cluster, sets: byController(pointersTo(sets.Items)), machines: byController(pointersTo(machines.Items))}
	for _, deployment := range pointersTo(deployments.Items) {
		if inTopology(deployment, deploymentWorker(deployment)) {
			state.deployments = append(state.deployments, deployment)
		}
	}
	for _, pool := range pointersTo(pools.Items) {
		if inTopology(pool, poolWorker(pool)) {
			state.pools = append(state.pools, pool)
		}
	}
	if ref := cluster.Spec.ControlPlaneRef; ref.IsDefined() {
		controlPlane := &unstructured.Unstructured{}
		if state.controlPlaneErr = readReferenced(ctx, reader, cluster.Namespace, ref, controlPlane); state.controlPlaneErr == nil {
			state.controlPlane = controlPlane
		}
	}
	if errors.Is(state.controlPlaneErr, kinds.ErrNotSynced) {
		return nil, state.controlPlaneErr
	}
	return state, nil
}

func readReferenced(ctx context.Context, reader Reader, namespace string, ref clusterv1.ContractVersionedObjectReference, into client.Object) error {
	gvk, err := reader.Kind(ref.GroupKind())
	if err != nil {
		return err
	}
	into.GetObjectKind().SetGroupVersionKind(gvk)
	return reader.Get(ctx, client.ObjectKey{Namespace: namespace, Name: ref.Name}, into, client.UnsafeDisableDeepCopy)
}

func byController[T metav1.Object](objects []T) map[controllerKey][]T {
	grouped := map[controllerKey][]T{}
	for _, object := range objects {
		if owner := metav1.GetControllerOfNoCopy(object); owner != nil {
			key := controllerKey{owner.Kind, owner.Name}
			grouped[key] = append(grouped[key], object)
		}
	}
	return grouped
}

func inTopology(object metav1.Object, worker string) bool {
	_, owned := object.GetLabels()[clusterv1.ClusterTopologyOwnedLabel]
	return (owned || worker != "") && object.GetDeletionTimestamp() == nil
}

// deploymentWorker also asks the template, so that a lost label is reported as just that.
func deploymentWorker(deployment *clusterv1.MachineDeployment) string {
	const key = clusterv1.ClusterTopologyMachineDeploymentNameLabel
	return cmp.Or(deployment.Labels[key], deployment.Spec.Template.Labels[key])
}

func poolWorker(pool *clusterv1.MachinePool) string {
	const key = clusterv1.ClusterTopologyMachinePoolNameLabel
	return cmp.Or(pool.Labels[key], pool.Spec.Template.Labels[key])
}

func (s *State) controlPlaneMachines() []*clusterv1.Machine {
	ref := s.cluster.Spec.ControlPlaneRef
	return s.machines[controllerKey{ref.Kind, ref.Name}]
}

func (s *State) setsOf(deployment *clusterv1.MachineDeployment) []*clusterv1.MachineSet {
	return s.sets[controllerKey{"MachineDeployment", deployment.Name}]
}

func (s *State) machinesOf(set *clusterv1.MachineSet) []*clusterv1.Machine {
	return s.machines[controllerKey{"MachineSet", set.Name}]
}

// awaitsUpgrade reports whether a group is behind the Cluster's version. Cluster API then changes nothing of it.
func (s *State) awaitsUpgrade(version string) bool {
	return version != "" && version != s.cluster.Spec.Topology.Version
}

func (s *State) controlPlaneVersion() string {
	version, _, _ := unstructured.NestedString(s.controlPlane.Object, "spec", "version")
	return version
}
