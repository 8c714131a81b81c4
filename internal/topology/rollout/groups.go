package rollout

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/internal/impact"
	"github.com/nodegate/nodegate/internal/rules"
	topologyrules "github.com/nodegate/nodegate/internal/rules/topology"
	"github.com/nodegate/nodegate/internal/topology"
	"github.com/nodegate/nodegate/internal/topology/desired"
)

// group is a live group and what is missing from the picture of it.
type group struct {
	desired.Group
	// problem leaves the effect unknown, and note only qualifies a count.
	problem, note string
}

// census reads the groups of one Cluster.
type census struct {
	reader   client.Reader
	cluster  *clusterv1.Cluster
	machines map[machineOwner][]*clusterv1.Machine
	// unlisted says why there are no Machines, if they could not be read.
	unlisted string
}

// machineOwner is a worker's kind and its name in the topology, or zero for the control plane.
type machineOwner struct{ kind, worker string }

func ownerOf(object metav1.Object) (machineOwner, bool) {
	labels := object.GetLabels()
	if worker, ok := labels[clusterv1.ClusterTopologyMachineDeploymentNameLabel]; ok {
		return machineOwner{impact.KindDeployment, worker}, true
	}
	if worker, ok := labels[clusterv1.ClusterTopologyMachinePoolNameLabel]; ok {
		return machineOwner{impact.KindPool, worker}, true
	}
	_, ok := labels[clusterv1.MachineControlPlaneLabel]
	return machineOwner{}, ok
}

// readGroups gives the control plane, then the workers in the order of the topology.
// The version of the control plane's API is empty if unknown.
func readGroups(ctx context.Context, reader client.Reader, cluster *clusterv1.Cluster, apiVersion string) []group {
	c := &census{reader: reader, cluster: cluster, machines: map[machineOwner][]*clusterv1.Machine{}}
	var machines clusterv1.MachineList
	if err := reader.List(ctx, &machines, topology.OfCluster(cluster)...); err != nil {
		c.unlisted = unread("The list of Machines", err)
	}
	for i := range machines.Items {
		if owner, ok := ownerOf(&machines.Items[i]); ok {
			c.machines[owner] = append(c.machines[owner], &machines.Items[i])
		}
	}

	groups := []group{c.controlPlane(ctx, apiVersion)}
	built, failures := c.workers(ctx)
	for _, worker := range desired.Workers(cluster) {
		owner := machineOwner{worker.Kind, worker.Name}
		found, ok := built[owner]
		if !ok {
			found.Group.Group = worker.Unbuilt(cluster)
			found.problem = cmp.Or(failures[worker.Kind], "The "+worker.Kind+" of worker "+rules.Quote(worker.Name)+" was not found")
			c.count(&found, owner, 0)
		}
		groups = append(groups, found)
	}
	return groups
}

func (c *census) newGroup(kind, name string) group {
	return group{Group: desired.Group{Group: impact.Group{Kind: kind, Namespace: c.cluster.Namespace, Name: name, Cluster: c.cluster.Name}}}
}

func (c *census) controlPlane(ctx context.Context, apiVersion string) group {
	ref := c.cluster.Spec.ControlPlaneRef
	if !ref.IsDefined() {
		g := c.newGroup(clusterv1.ClusterKind, c.cluster.Name)
		g.problem = "The Cluster names no control plane, so it is not built yet, or is a manifest and no dump"
		return g
	}
	g := c.newGroup(ref.Kind, ref.Name)
	object := &unstructured.Unstructured{Object: map[string]any{"apiVersion": apiVersion, "kind": ref.Kind}}
	if apiVersion != "" {
		if err := c.reader.Get(ctx, client.ObjectKey{Namespace: g.Namespace, Name: g.Name}, object, client.UnsafeDisableDeepCopy); err != nil {
			g.problem = unread("Control plane "+rules.Quote(g.Name), err)
		}
	}
	g.Replicas, g.Paused = replicasAt(object, "spec"), topologyrules.Paused(object)
	name, _, _ := unstructured.NestedString(object.Object, "spec", "machineTemplate", "spec", "infrastructureRef", "name")
	olderContract, _, _ := unstructured.NestedString(object.Object, "spec", "machineTemplate", "infrastructureRef", "name")
	g.Infrastructure = cmp.Or(name, olderContract)

	// A hosted control plane has replicas that are no machines.
	var expected int32
	if g.Infrastructure != "" {
		expected = ptr.Deref(cmp.Or(replicasAt(object, "status"), g.Replicas), 0)
	}
	c.count(&g, machineOwner{}, expected)
	// Only the machine that initialised the cluster is older than that event.
	initialised := meta.FindStatusCondition(c.cluster.Status.Conditions, clusterv1.ClusterControlPlaneInitializedCondition)
	slices.SortFunc(g.Machines, func(a, b impact.Machine) int { return a.Created.Compare(b.Created) })
	if len(g.Machines) > 0 && initialised != nil {
		g.Machines[0].First = initialised.Status != metav1.ConditionTrue || !g.Machines[0].Created.After(initialised.LastTransitionTime.Time)
	}
	return g
}

func replicasAt(object *unstructured.Unstructured, parent string) *int32 {
	if replicas, found, _ := unstructured.NestedInt64(object.Object, parent, "replicas"); found {
		return new(int32(replicas))
	}
	return nil
}

// workers lists only the kinds that the topology uses, since MachinePool may not be installed.
func (c *census) workers(ctx context.Context) (built map[machineOwner]group, failures map[string]string) {
	built, failures = map[machineOwner]group{}, map[string]string{}
	list := func(kind string, used int, into client.ObjectList) {
		if used == 0 {
			return
		}
		if err := c.reader.List(ctx, into, topology.OfCluster(c.cluster)...); err != nil {
			failures[kind] = unread("The list of "+kind+"s", err)
		}
	}
	add := func(kind string, object metav1.Object, machine *clusterv1.MachineSpec, wanted, reported *int32, paused bool) {
		owner, _ := ownerOf(object)
		if owner.kind != kind {
			return
		}
		g := c.newGroup(kind, object.GetName())
		g.Worker, g.Version, g.Replicas, g.Paused = owner.worker, machine.Version, wanted, paused || topologyrules.Paused(object)
		g.Infrastructure, g.Bootstrap = machine.InfrastructureRef.Name, machine.Bootstrap.ConfigRef.Name
		c.count(&g, owner, ptr.Deref(cmp.Or(reported, wanted), 0))
		built[owner] = g
	}
	var deployments clusterv1.MachineDeploymentList
	list(impact.KindDeployment, len(c.cluster.Spec.Topology.Workers.MachineDeployments), &deployments)
	for i := range deployments.Items {
		d := &deployments.Items[i]
		add(impact.KindDeployment, d, &d.Spec.Template.Spec, d.Spec.Replicas, d.Status.Replicas, ptr.Deref(d.Spec.Paused, false))
	}
	var pools clusterv1.MachinePoolList
	list(impact.KindPool, len(c.cluster.Spec.Topology.Workers.MachinePools), &pools)
	for i := range pools.Items {
		p := &pools.Items[i]
		add(impact.KindPool, p, &p.Spec.Template.Spec, p.Spec.Replicas, p.Status.Replicas, false)
	}
	return built, failures
}
