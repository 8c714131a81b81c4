package topology

import (
	"k8s.io/apimachinery/pkg/util/validation/field"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/nodegate/nodegate/internal/rules"
)

// role says what a block of metadata describes. Roles combine into sets.
type role uint8

const (
	onCluster role = 1 << iota
	onClass
	onControlPlane
	onDeployment
	onPool
	onVariable
	onTemplate

	onObject  = onCluster | onClass
	onWorkers = onDeployment | onPool
	onGroups  = onControlPlane | onWorkers
)

// kind names the object that gets the metadata.
func (r role) kind() string {
	switch r {
	case onCluster:
		return "Cluster"
	case onClass:
		return "ClusterClass"
	case onControlPlane:
		return "control plane"
	case onDeployment:
		return "MachineDeployment"
	case onPool:
		return "MachinePool"
	case onTemplate:
		return "template"
	default:
		return "variable"
	}
}

// site is one place where labels and annotations stand. A group is the site of a
// control plane or a worker. Paths are built on demand, so a clean site costs nothing.
type site struct {
	clusterv1.ObjectMeta
	role    role
	inClass bool
	// hasReplicas is whether a Cluster's worker fixes its size.
	hasReplicas bool
	// index and name identify a worker, worker class or variable in its list.
	index int
	name  string
	// workerClass is the one that a worker uses, or that the site defines.
	workerClass string
	// steps lead from a variable to its metadata.
	steps []step
	// path is set for a site inside a template.
	path *field.Path
}

func (s site) is(roles role) bool { return s.role&roles != 0 }

// listPath is the path of the list that holds a worker or worker class.
func (s site) listPath() *field.Path {
	if s.role == onPool {
		return s.specPath().Child("workers", "machinePools")
	}
	return s.specPath().Child("workers", "machineDeployments")
}

func (s site) specPath() *field.Path {
	if s.inClass {
		return field.NewPath("spec")
	}
	return field.NewPath("spec", "topology")
}

// workerPath is the path of a field of a worker or worker class.
func (s site) workerPath(name string) *field.Path {
	return s.listPath().Index(s.index).Child(name)
}

func (s site) metadataPath() *field.Path {
	if s.path != nil {
		return s.path
	}
	switch s.role {
	case onCluster, onClass:
		return field.NewPath("metadata")
	case onControlPlane:
		return s.specPath().Child("controlPlane", "metadata")
	case onVariable:
		return follow(field.NewPath("spec", "variables").Index(s.index), s.steps)
	default:
		return s.workerPath("metadata")
	}
}

func (s site) annotationsPath() *field.Path { return s.metadataPath().Child("annotations") }

// subject identifies the site across an update that reorders its list.
func (s site) subject() string {
	subject := s.role.kind() + "\x00" + clip(s.name)
	for _, step := range s.steps {
		subject += "\x00" + step.child + "\x00" + clip(step.property)
	}
	return subject
}

// finding is a finding about the site as a whole.
func (s site) finding(path *field.Path, problem, fix string) rules.Finding {
	return rules.Finding{Path: path, Problem: problem, Fix: fix, Subject: s.subject()}
}

// clip keeps one huge name from being copied into each of many findings. No valid name is cut.
func clip(name string) string {
	const longestName = 512
	return name[:min(len(name), longestName)]
}

// managed reports whether the Cluster has a topology. The first test spares IsDefined's reflection.
func managed(cluster *clusterv1.Cluster) bool {
	return cluster != nil && (cluster.Spec.Topology.ClassRef.Name != "" || cluster.Spec.Topology.IsDefined())
}

// sites yields the judged object's own metadata, then its groups.
func (in *Input) sites(yield func(site) bool) {
	var own site
	switch {
	case managed(in.Cluster):
		own.role, own.Labels, own.Annotations = onCluster, in.Cluster.Labels, in.Cluster.Annotations
	case in.judgesClass():
		own.role, own.Labels, own.Annotations, own.inClass = onClass, in.Class.Labels, in.Class.Annotations, true
	default:
		return
	}
	if yield(own) {
		in.groups(yield)
	}
}

// groups yields the control plane and the workers of the judged object.
func (in *Input) groups(yield func(site) bool) {
	if in.judgesClass() {
		classGroups(in.Class, yield)
	} else if managed(in.Cluster) {
		clusterGroups(in.Cluster, yield)
	}
}

func (in *Input) judgesClass() bool { return in.Cluster == nil && in.Class != nil }

func clusterGroups(cluster *clusterv1.Cluster, yield func(site) bool) {
	topology := &cluster.Spec.Topology
	more := yield(site{ObjectMeta: topology.ControlPlane.Metadata, role: onControlPlane})
	for i := 0; more && i < len(topology.Workers.MachineDeployments); i++ {
		w := &topology.Workers.MachineDeployments[i]
		more = yield(site{
			ObjectMeta: w.Metadata, role: onDeployment, index: i,
			name: w.Name, workerClass: w.Class, hasReplicas: w.Replicas != nil,
		})
	}
	for i := 0; more && i < len(topology.Workers.MachinePools); i++ {
		w := &topology.Workers.MachinePools[i]
		more = yield(site{
			ObjectMeta: w.Metadata, role: onPool, index: i,
			name: w.Name, workerClass: w.Class, hasReplicas: w.Replicas != nil,
		})
	}
}

func classGroups(class *clusterv1.ClusterClass, yield func(site) bool) {
	more := yield(site{ObjectMeta: class.Spec.ControlPlane.Metadata, role: onControlPlane, inClass: true})
	for i := 0; more && i < len(class.Spec.Workers.MachineDeployments); i++ {
		w := &class.Spec.Workers.MachineDeployments[i]
		more = yield(site{ObjectMeta: w.Metadata, role: onDeployment, inClass: true, index: i, name: w.Class, workerClass: w.Class})
	}
	for i := 0; more && i < len(class.Spec.Workers.MachinePools); i++ {
		w := &class.Spec.Workers.MachinePools[i]
		more = yield(site{ObjectMeta: w.Metadata, role: onPool, inClass: true, index: i, name: w.Class, workerClass: w.Class})
	}
}
