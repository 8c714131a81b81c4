package groups

import (
	"fmt"
	"path"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/condition"
	"github.com/nodegate/nodegate/internal/health"
)

// A Machine does not say when its Node was made, only when it was made itself, and it must boot first.
const machineBirthWindow = 10 * time.Minute

// With these reasons, NodeReady speaks of the connection to the workload cluster, not of the Node.
var blindReasons = []string{
	clusterv1.MachineNodeConnectionDownReason, clusterv1.MachineNodeInspectionFailedReason, clusterv1.MachineNodeInternalErrorReason,
}

var errPaused = &StaleError{v1alpha1.ReasonPaused, "Cluster API is paused, so it no longer follows the group's Nodes"}

// addMachine never reads a condition's message, which can quote bootstrap data.
func (s *Snapshot) addMachine(machine *clusterv1.Machine, image string) {
	conditions := machine.Status.Conditions
	instance := health.Instance{
		ID: machine.Name, Image: image, Created: machine.CreationTimestamp.Time,
		NeverJoined: !machine.Status.NodeRef.IsDefined(), Leaving: machine.DeletionTimestamp != nil,
	}
	if instance.Leaving {
		// A MachineSet counts a Machine among its replicas until it has gone.
		instance.DrainingSince = machine.DeletionTimestamp.Time
	}
	nodeReady := condition.Get(conditions, clusterv1.MachineNodeReadyCondition)
	if instance.NeverJoined {
		instance.Reason = waitsFor(conditions)
	} else {
		instance.Node = mirroredNode(machine, nodeReady)
	}
	s.Instances = append(s.Instances, instance)

	switch {
	case meta.IsStatusConditionTrue(conditions, clusterv1.PausedCondition):
		s.Doubt = errPaused
	case s.Doubt != nil, instance.Leaving:
	case nodeReady.Reason == clusterv1.MachineNodeConnectionDownReason, !instance.NeverJoined && slices.Contains(blindReasons, nodeReady.Reason):
		s.Doubt = &StaleError{v1alpha1.ReasonClusterUnreachable, "Cluster API cannot read the Nodes of the workload cluster"}
	}
}

func mirroredNode(machine *clusterv1.Machine, nodeReady metav1.Condition) *health.Node {
	node := &health.Node{Name: machine.Status.NodeRef.Name, Created: machine.CreationTimestamp.Time}
	fault := nodeReady
	if nodeReady.Status == metav1.ConditionTrue {
		fault = condition.Get(machine.Status.Conditions, clusterv1.MachineNodeHealthyCondition)
		node.Ready = fault.Status != metav1.ConditionFalse
	}
	node.Starting = !node.Ready && fault.Reason != clusterv1.MachineNodeDeletedReason &&
		fault.LastTransitionTime.Sub(node.Created) < machineBirthWindow
	return node
}

func waitsFor(conditions []metav1.Condition) string {
	for _, step := range []string{clusterv1.MachineBootstrapConfigReadyCondition, clusterv1.MachineInfrastructureReadyCondition} {
		if c := meta.FindStatusCondition(conditions, step); c != nil && c.Status != metav1.ConditionTrue {
			return step + ": " + condition.Clip(c.Reason, maxReasonBytes)
		}
	}
	return ""
}

// poolInstances is for a MachinePool whose provider makes no Machines. Such a pool lists
// its instances and its Nodes without pairing them, and only counts the ready ones.
func poolInstances(pool *clusterv1.MachinePool) []health.Instance {
	ready := ptr.Deref(pool.Status.ReadyReplicas, 0)
	// Without Machines, readyReplicas is a copy of replicas. Only the old field counts ready Nodes.
	if old := pool.Status.Deprecated; old != nil && old.V1Beta1 != nil { //nolint:staticcheck // See above.
		ready = old.V1Beta1.ReadyReplicas //nolint:staticcheck // See above.
	}
	var instances []health.Instance
	hosts := sets.New[string]()
	for i, ref := range pool.Status.NodeRefs {
		instances = append(instances, health.Instance{ID: ref.Name, Node: &health.Node{Ready: i < int(ready)}})
		hosts.Insert(hostIdentity(ref.Name))
	}
	unpaired := slices.DeleteFunc(slices.Clone(pool.Spec.ProviderIDList), func(id string) bool { return hosts.Has(path.Base(id)) })
	nodeless := len(pool.Spec.ProviderIDList) - len(pool.Status.NodeRefs)
	for i := range nodeless {
		id := fmt.Sprintf("unidentified-%d", i+1)
		if len(unpaired) == nodeless {
			id = unpaired[i]
		}
		instances = append(instances, health.Instance{ID: id})
	}
	return instances
}
