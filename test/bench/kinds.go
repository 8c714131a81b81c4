package main

import (
	"context"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/karpenter"
	"github.com/nodegate/nodegate/test/capi"
	"github.com/nodegate/nodegate/test/controlplane"
)

// kind makes valid objects of a guarded kind, and plants faults in them that its schema admits.
type kind struct {
	gvk      schema.GroupVersionKind
	size     string
	generate func(g generator, index int) client.Object
	spoil    func(generator, client.Object)
}

func kindOf[T client.Object](gvk schema.GroupVersionKind, size shape, generate func(generator, int) T, spoil func(generator, T)) kind {
	return kind{
		gvk: gvk, size: size.name,
		generate: func(g generator, index int) client.Object { return generate(g, index) },
		spoil:    func(g generator, object client.Object) { spoil(g, object.(T)) },
	}
}

var nodeClassGVK = karpenter.AWSGroupVersion.WithKind("EC2NodeClass")

// hasPeers is true of the one kind that Gatekeeper and the ValidatingAdmissionPolicy have rules for.
func (k kind) hasPeers() bool { return k.gvk == nodeClassGVK }

func (k kind) ofClusterAPI() bool { return k.gvk.Group == clusterv1.GroupVersion.Group }

func (k kind) cluster() controlplane.Options {
	if k.ofClusterAPI() {
		return guarded(controlplane.ClusterAPI, controlplane.Providers)
	}
	return guarded()
}

// prepare stores what the objects refer to.
func (k kind) prepare(ctx context.Context, c *cluster) error {
	if k.ofClusterAPI() {
		return capi.Create(ctx, c.Client, capi.Class(topologyNamespace)...)
	}
	return nil
}

func nodeClassKind(size shape) kind {
	return kindOf(nodeClassGVK, size,
		func(g generator, index int) *karpenter.EC2NodeClass { return g.class(index, size) },
		func(g generator, class *karpenter.EC2NodeClass) { g.spoil(&class.Spec) })
}

var launchClassKind = kindOf(v1alpha1.GroupVersion.WithKind("LaunchClass"), typical,
	func(g generator, index int) *v1alpha1.LaunchClass {
		class := g.class(index, typical)
		return &v1alpha1.LaunchClass{ObjectMeta: class.ObjectMeta, Spec: v1alpha1.LaunchClassSpec{NodeClassSpec: class.Spec}}
	},
	func(g generator, class *v1alpha1.LaunchClass) { class.Spec.Tags["aws:"+g.word()] = g.word() })

var clusterKind = kindOf(clusterv1.GroupVersion.WithKind("Cluster"), typical,
	func(g generator, index int) *clusterv1.Cluster {
		cluster := &clusterv1.Cluster{ObjectMeta: g.meta(index, topologyNamespace)}
		topology := &cluster.Spec.Topology
		topology.ClassRef.Name, topology.Version, topology.ControlPlane.Metadata = "standard", "v1.34.0", g.machineMetadata()
		for range 3 {
			topology.Workers.MachineDeployments = append(topology.Workers.MachineDeployments, clusterv1.MachineDeploymentTopology{
				Name: g.word(), Class: "general", Replicas: new(g.Int32N(50)), Metadata: g.machineMetadata(),
			})
		}
		return cluster
	},
	func(g generator, cluster *clusterv1.Cluster) {
		cluster.Spec.Topology.ControlPlane.Metadata.Labels[g.word()] = "not a value"
	})

var clusterClassKind = kindOf(clusterv1.GroupVersion.WithKind("ClusterClass"), typical,
	func(g generator, index int) *clusterv1.ClusterClass {
		objects, class := capi.Class(topologyNamespace), &clusterv1.ClusterClass{}
		utilruntime.Must(runtime.DefaultUnstructuredConverter.FromUnstructured(objects[len(objects)-1].Object, class))
		class.ObjectMeta, class.Spec.ControlPlane.Metadata = g.meta(index, topologyNamespace), g.machineMetadata()
		class.Spec.Workers.MachineDeployments[0].Metadata = g.machineMetadata()
		return class
	},
	func(g generator, class *clusterv1.ClusterClass) {
		class.Spec.ControlPlane.Metadata.Labels[g.word()] = "not a value"
	})

var monitorKind = kindOf(v1alpha1.GroupVersion.WithKind("NodeGroupMonitor"), typical,
	func(g generator, index int) *v1alpha1.NodeGroupMonitor {
		return &v1alpha1.NodeGroupMonitor{ObjectMeta: g.meta(index, ""), Spec: v1alpha1.NodeGroupMonitorSpec{
			Source: v1alpha1.GroupSource{Kind: v1alpha1.SourceAutoScalingGroup, Name: g.word()},
			Thresholds: v1alpha1.Thresholds{
				ToleratedUnready: new(g.Int32N(5)), ProvisioningTimeout: &metav1.Duration{Duration: time.Duration(5+g.IntN(20)) * time.Minute},
			},
		}}
	},
	func(g generator, monitor *v1alpha1.NodeGroupMonitor) { monitor.Spec.Source.Name = "arn:" + g.word() })

var policyKind = kindOf(v1alpha1.GroupVersion.WithKind("NodePolicy"), typical,
	func(_ generator, index int) *v1alpha1.NodePolicy { return benchPolicy(index, true) },
	func(g generator, policy *v1alpha1.NodePolicy) { policy.Spec.Custom[0].Expression = g.word() + " >" })

func (g generator) meta(index int, namespace string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: namespace, Name: fmt.Sprintf("%s-%d", g.word(), index),
		Labels: map[string]string{"app.kubernetes.io/managed-by": g.word(), "example.com/team": g.word()},
	}
}

func (g generator) machineMetadata() clusterv1.ObjectMeta {
	metadata := clusterv1.ObjectMeta{Labels: map[string]string{}, Annotations: map[string]string{}}
	for range 3 {
		metadata.Labels["example.com/"+g.word()], metadata.Annotations["example.com/"+g.word()] = g.word(), g.word()
	}
	return metadata
}
