package groups

import (
	"context"
	"errors"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/util/labels/format"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/capa"
	"github.com/nodegate/nodegate/internal/kinds"
)

// +kubebuilder:rbac:groups=cluster.x-k8s.io,resources=machinedeployments;machinepools;machines,verbs=get;list;watch

// machineGroups reads MachineDeployments or MachinePools. Their Nodes are in another
// cluster, behind an administrator's credential, so it goes by what Machines say of them.
type machineGroups struct {
	cache *kinds.Cache
	kind  v1alpha1.SourceKind
	// label, on a Machine, holds its group's name or a hash of that. It also names the index over both.
	label     string
	newObject func() machineGroup
	newList   func() client.ObjectList
}

type machineGroup interface {
	client.Object
	GetConditions() []metav1.Condition
}

// MachineDeployments is the source of that kind.
func MachineDeployments(optional *kinds.Cache) (Source, error) {
	return machineGroups{
		optional, v1alpha1.SourceMachineDeployment, clusterv1.MachineDeploymentNameLabel,
		func() machineGroup { return &clusterv1.MachineDeployment{} }, func() client.ObjectList { return &clusterv1.MachineDeploymentList{} },
	}.indexed()
}

// MachinePools is the source of that kind.
func MachinePools(optional *kinds.Cache) (Source, error) {
	return machineGroups{
		optional, v1alpha1.SourceMachinePool, clusterv1.MachinePoolNameLabel,
		func() machineGroup { return &clusterv1.MachinePool{} }, func() client.ObjectList { return &clusterv1.MachinePoolList{} },
	}.indexed()
}

func (g machineGroups) indexed() (Source, error) {
	return g, errors.Join(
		g.cache.Want(&capa.AWSMachine{}),
		g.cache.Index(g.newObject(), g.label, func(group client.Object) []string { return []string{groupKey(group)} }),
		g.cache.Index(&clusterv1.Machine{}, g.label, func(machine client.Object) []string { return unlessEmpty(g.memberKey(machine)) }),
	)
}

func groupKey(group client.Object) string {
	return group.GetNamespace() + "/" + format.MustFormatValue(group.GetName())
}

func (g machineGroups) memberKey(machine client.Object) string {
	if value := machine.GetLabels()[g.label]; value != "" {
		return machine.GetNamespace() + "/" + value
	}
	return ""
}

func (machineGroups) GroupsOf(context.Context, *corev1.Node) []Ref { return nil }

func (g machineGroups) Watch(ctx context.Context, changed func(Ref)) error {
	groupChanged := func(group client.Object, _ bool) {
		changed(Ref{Kind: g.kind, Namespace: group.GetNamespace(), Name: group.GetName()})
	}
	memberChanged := func(member client.Object) {
		// Groups that cannot be listed now will each cause an event.
		list, key := g.newList(), g.memberKey(member)
		if key == "" || g.cache.List(ctx, list, matching(g.label, key)) != nil {
			return
		}
		items, _ := meta.ExtractList(list)
		for _, item := range items {
			groupChanged(item.(client.Object), false)
		}
	}
	return errors.Join(
		onChange[client.Object](g.cache, g.newObject(), groupChanged),
		onChange(g.cache, &clusterv1.Machine{}, func(machine *clusterv1.Machine, _ bool) { memberChanged(machine) }),
		onChange(g.cache, &capa.AWSMachine{}, func(machine *capa.AWSMachine, _ bool) { memberChanged(machine) }),
	)
}

// imageOf is empty unless the Machine has an AWSMachine that names its AMI.
func (g machineGroups) imageOf(ctx context.Context, machine *clusterv1.Machine) (string, error) {
	ref := machine.Spec.InfrastructureRef
	if ref.GroupKind() != capa.AWSMachineKind.GroupKind() {
		return "", nil
	}
	var instance capa.AWSMachine
	err := g.cache.Get(ctx, client.ObjectKey{Namespace: machine.Namespace, Name: ref.Name}, &instance, client.UnsafeDisableDeepCopy)
	if errors.Is(err, kinds.ErrNotInstalled) || errors.Is(err, kinds.ErrNotSynced) {
		return "", nil
	}
	return instance.Spec.AMI.ID, client.IgnoreNotFound(err)
}

func (g machineGroups) Observe(ctx context.Context, ref Ref) (*Snapshot, error) {
	group := g.newObject()
	if err := g.cache.Get(ctx, client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}, group); err != nil {
		return nil, readError(ref, err)
	}
	var machines clusterv1.MachineList
	if err := g.cache.List(ctx, &machines, matching(g.label, groupKey(group))); err != nil {
		return nil, readError(ref, err)
	}
	s := &Snapshot{Discoverable: true, Class: ClassRef{KindLaunchClass, group.GetLabels()[v1alpha1.LabelLaunchClass]}}
	s.Created, s.Deleting, s.Bounds = group.GetCreationTimestamp().Time, group.GetDeletionTimestamp() != nil, autoscalerBounds(group)
	for i := range machines.Items {
		image, err := g.imageOf(ctx, &machines.Items[i])
		if err != nil {
			return nil, err
		}
		s.addMachine(&machines.Items[i], image)
	}
	// Machines say for themselves whether they are paused. A group's own annotation leaves them running.
	if len(machines.Items) == 0 && meta.IsStatusConditionTrue(group.GetConditions(), clusterv1.PausedCondition) {
		s.Doubt = errPaused
	}
	switch typed := group.(type) {
	case *clusterv1.MachineDeployment:
		s.Target = ptr.Deref(typed.Spec.Replicas, 1)
		s.Surge = surge(typed, s.Target)
	case *clusterv1.MachinePool:
		s.Target = ptr.Deref(typed.Spec.Replicas, 1)
		if len(machines.Items) == 0 {
			s.Instances = poolInstances(typed)
		}
	}
	return s, nil
}

func surge(deployment *clusterv1.MachineDeployment, replicas int32) int32 {
	if !meta.IsStatusConditionTrue(deployment.Status.Conditions, clusterv1.RollingOutCondition) {
		return 0
	}
	nodes, err := intstr.GetScaledValueFromIntOrPercent(deployment.Spec.Rollout.Strategy.RollingUpdate.MaxSurge, int(replicas), true)
	if err != nil {
		return 0
	}
	return int32(max(0, nodes))
}

func autoscalerBounds(group metav1.Object) *v1alpha1.SizeRange {
	least, errMin := strconv.ParseInt(group.GetAnnotations()[clusterv1.AutoscalerMinSizeAnnotation], 10, 32)
	most, errMax := strconv.ParseInt(group.GetAnnotations()[clusterv1.AutoscalerMaxSizeAnnotation], 10, 32)
	if errMin != nil || errMax != nil {
		return nil
	}
	return &v1alpha1.SizeRange{Min: int32(least), Max: int32(most)}
}
