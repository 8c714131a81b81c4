package desired

import (
	"cmp"
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/exp/topology/scope"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/internal/impact"
)

// Worker is an entry of a topology.
type Worker struct {
	Kind, Name string
	// held is whether an annotation keeps it at the version that it has.
	held bool
}

// Workers lists a Cluster's deployments, then its pools.
func Workers(cluster *clusterv1.Cluster) []Worker {
	var workers []Worker
	sequenceHeld := map[string]bool{}
	add := func(kind, name string, annotations map[string]string) {
		_, deferred := annotations[clusterv1.ClusterTopologyDeferUpgradeAnnotation]
		if _, holds := annotations[clusterv1.ClusterTopologyHoldUpgradeSequenceAnnotation]; holds {
			sequenceHeld[kind] = true
		}
		workers = append(workers, Worker{Kind: kind, Name: name, held: deferred || sequenceHeld[kind]})
	}
	for _, w := range cluster.Spec.Topology.Workers.MachineDeployments {
		add(impact.KindDeployment, w.Name, w.Metadata.Annotations)
	}
	for _, w := range cluster.Spec.Topology.Workers.MachinePools {
		add(impact.KindPool, w.Name, w.Metadata.Annotations)
	}
	return workers
}

// Unbuilt stands for a worker that has no object, and so no generated name.
func (w Worker) Unbuilt(cluster *clusterv1.Cluster) impact.Group {
	return impact.Group{Kind: w.Kind, Namespace: cluster.Namespace, Name: cluster.Name + "-" + w.Name, Cluster: cluster.Name, Worker: w.Name}
}

// groupID is zero for the control plane.
type groupID struct{ kind, worker string }

func idOf(kind, worker string) groupID {
	if worker == "" {
		return groupID{}
	}
	return groupID{kind, worker}
}

// settle fills in the current state as if every upgrade that may go ahead had finished.
// The library plans one reconcile, and from there one reconcile gives the end state.
func settle(s *scope.Scope, groups []Group) {
	cluster := s.Current.Cluster
	version := cluster.Spec.Topology.Version
	live := make(map[groupID]Group, len(groups))
	for _, group := range groups {
		live[idOf(group.Kind, group.Worker)] = group
	}

	template := s.Blueprint.ControlPlane.Template
	controlPlane := &unstructured.Unstructured{}
	controlPlane.SetAPIVersion(template.GetAPIVersion())
	controlPlane.SetKind(strings.TrimSuffix(template.GetKind(), clusterv1.TemplateSuffix))
	set(controlPlane, version, "spec", "version")
	set(controlPlane, version, "status", "version")
	reference := map[string]any{"apiGroup": "unused", "kind": "Unused", "name": cmp.Or(live[groupID{}].Infrastructure, cluster.Name)}
	set(controlPlane, reference, "spec", "machineTemplate", "spec", "infrastructureRef")
	s.Current.ControlPlane = &scope.ControlPlaneState{Object: controlPlane}

	s.Current.MachineDeployments, s.Current.MachinePools = scope.MachineDeploymentsStateMap{}, scope.MachinePoolsStateMap{}
	// The library asks only whether these exist, and takes their names from the references.
	exists := &unstructured.Unstructured{}
	for _, worker := range Workers(cluster) {
		group, built := live[idOf(worker.Kind, worker.Name)]
		if !built {
			continue
		}
		machine := clusterv1.MachineSpec{Version: version}
		machine.InfrastructureRef.Name, machine.Bootstrap.ConfigRef.Name = group.Infrastructure, group.Bootstrap
		if worker.held {
			machine.Version = cmp.Or(group.Version, version)
		}
		if worker.Kind == impact.KindPool {
			pool := &clusterv1.MachinePool{}
			pool.Name, pool.Spec.Template.Spec = group.Name, machine
			s.Current.MachinePools[worker.Name] = &scope.MachinePoolState{Object: pool, BootstrapObject: exists, InfrastructureMachinePoolObject: exists}
			continue
		}
		deployment := &clusterv1.MachineDeployment{}
		deployment.Name, deployment.Spec.Template.Spec = group.Name, machine
		s.Current.MachineDeployments[worker.Name] = &scope.MachineDeploymentState{Object: deployment, BootstrapTemplate: exists, InfrastructureMachineTemplate: exists}
	}
}

// set leaves the object alone if a parent of the path is not an object.
func set(object *unstructured.Unstructured, value any, path ...string) {
	_ = unstructured.SetNestedField(object.Object, value, path...)
}

// noServer answers the library's two questions: which contract a control plane's CRD
// follows, and which Machines are being upgraded. The contract only moves fields that
// change in place, and moves them alike before and after.
type noServer struct {
	client.Client
	controlPlaneVersion string
}

func (n noServer) Get(_ context.Context, _ client.ObjectKey, crd client.Object, _ ...client.GetOption) error {
	crd.SetLabels(map[string]string{clusterv1.GroupVersion.String(): n.controlPlaneVersion})
	return nil
}

func (noServer) List(context.Context, client.ObjectList, ...client.ListOption) error { return nil }
