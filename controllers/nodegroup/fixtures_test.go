package nodegroup_test

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/karpenter"
	"github.com/nodegate/nodegate/test/awssim"
	"github.com/nodegate/nodegate/test/controlplane"
)

var byUsers, _ = labels.Parse("!" + v1alpha1.LabelDiscovered)

func haveCondition(conditionType string, status metav1.ConditionStatus, reason string, words ...string) OmegaMatcher {
	matcher := And(HaveField("Type", conditionType), HaveField("Status", status), HaveField("Reason", reason))
	for _, word := range words {
		matcher = And(matcher, HaveField("Message", ContainSubstring(word)))
	}
	return HaveField("Conditions", ContainElement(matcher))
}

func beReady() OmegaMatcher { return haveCondition("Ready", "True", "Ready") }

func haveNodes(counts v1alpha1.NodeCounts) OmegaMatcher { return HaveField("Nodes", Equal(&counts)) }

func awaitGone(name string) {
	GinkgoHelper()
	Eventually(func() error { _, err := monitorNamed(name)(); return err }).Should(MatchError(apierrors.IsNotFound, "IsNotFound"))
}

func merge(format string, args ...any) client.Patch {
	return client.RawPatch(types.MergePatchType, fmt.Appendf(nil, format, args...))
}

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Name: name} }

// instance belongs to one spec, so that it matches no Node of another that the manager has yet to see go.
func instance(name string) awssim.GroupInstance {
	return awssim.GroupInstance{ID: awssim.ID("i", CurrentSpecReport().FullText()+name)}
}

// join registers a ready Node for the instance of the same name.
func join(names ...string) {
	GinkgoHelper()
	for _, name := range names {
		Expect(controlplane.JoinNode(ctx, cp.Client, controlplane.ReadyNode(name, instance(name).ProviderID()))).To(Succeed())
	}
}

func breakDown(name string) {
	GinkgoHelper()
	Expect(controlplane.ReportNode(ctx, cp.Client, name, false)).To(Succeed())
}

// putGroup makes a group of this cluster, until the spec ends.
func putGroup(group awssim.AutoScalingGroup, instances ...string) {
	if group.Tags == nil {
		group.Tags = map[string]string{"kubernetes.io/cluster/" + clusterName: "owned"}
	}
	for _, name := range instances {
		group.Instances = append(group.Instances, instance(name))
	}
	aws.PutAutoScalingGroup(group)
	DeferCleanup(aws.RemoveAutoScalingGroup, group.Name)
}

func createPool(class, pool string) {
	GinkgoHelper()
	Expect(cp.Client.Create(ctx, controlplane.NodePoolWithClaims(class, pool, 0)[0])).To(Succeed())
}

// claim makes a launched NodeClaim for the instance of the same name.
func claim(pool, name, image string) {
	GinkgoHelper()
	object := controlplane.NodePoolWithClaims("default", pool, 1)[1]
	object.SetName(name)
	Expect(controlplane.LaunchClaim(ctx, cp.Client, object, instance(name).ProviderID(), image)).To(Succeed())
}

func setCondition(object client.Object, conditionType, status, reason string) {
	GinkgoHelper()
	Expect(cp.Client.Status().Patch(ctx, object, merge(
		`{"status": {"conditions": [{"type": %q, "status": %q, "reason": %q, "message": "hunter2", "lastTransitionTime": %q}]}}`,
		conditionType, status, reason, time.Now().Add(time.Hour).UTC().Format(time.RFC3339)))).To(Succeed())
}

func claimNamed(name string) *karpenter.NodeClaim {
	return &karpenter.NodeClaim{ObjectMeta: named(name)}
}

var machineSpec = clusterv1.MachineSpec{
	ClusterName: "workload", Bootstrap: clusterv1.Bootstrap{DataSecretName: new("join")},
	InfrastructureRef: clusterv1.ContractVersionedObjectReference{APIGroup: "infrastructure.cluster.x-k8s.io", Kind: "DevMachine", Name: "any"},
}

func namespaced(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name}
}

func createDeployment(name string, replicas int32) *clusterv1.MachineDeployment {
	GinkgoHelper()
	deployment := &clusterv1.MachineDeployment{ObjectMeta: namespaced(name), Spec: clusterv1.MachineDeploymentSpec{
		ClusterName: machineSpec.ClusterName, Replicas: &replicas, Template: clusterv1.MachineTemplateSpec{Spec: machineSpec},
		Selector: metav1.LabelSelector{MatchLabels: map[string]string{clusterv1.MachineDeploymentNameLabel: name}},
	}}
	Expect(cp.Client.Create(ctx, deployment)).To(Succeed())
	return deployment
}

func createMachinePool(name string, replicas int32, providerIDs ...string) *clusterv1.MachinePool {
	GinkgoHelper()
	pool := &clusterv1.MachinePool{ObjectMeta: namespaced(name), Spec: clusterv1.MachinePoolSpec{
		ClusterName: machineSpec.ClusterName, Replicas: &replicas, Template: clusterv1.MachineTemplateSpec{Spec: machineSpec}, ProviderIDList: providerIDs,
	}}
	Expect(cp.Client.Create(ctx, pool)).To(Succeed())
	return pool
}

func createMachine(label, group, name string) {
	GinkgoHelper()
	machine := &clusterv1.Machine{ObjectMeta: namespaced(name), Spec: machineSpec}
	machine.Labels = map[string]string{label: group}
	Expect(cp.Client.Create(ctx, machine)).To(Succeed())
}

func machineNamed(name string) *clusterv1.Machine {
	return &clusterv1.Machine{ObjectMeta: namespaced(name)}
}

func joinMachine(name string) {
	GinkgoHelper()
	setCondition(machineNamed(name), "NodeReady", "True", "NodeReady")
	Expect(cp.Client.Status().Patch(ctx, machineNamed(name), merge(`{"status": {"nodeRef": {"name": %q}}}`, name))).To(Succeed())
}

func classManifest(apiVersion, kind, name, image string) string {
	return fmt.Sprintf(`---
{apiVersion: %s, kind: %s, metadata: {name: %s}, spec: {
  amiFamily: AL2023, amiSelectorTerms: [{id: %s}], role: KarpenterNodeRole-prod,
  subnetSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}], securityGroupSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}]}}`,
		apiVersion, kind, name, image)
}

func monitorManifest(name, spec string) string {
	return fmt.Sprintf("apiVersion: nodegate.io/v1alpha1\nkind: NodeGroupMonitor\nmetadata: {name: %s}\nspec: {%s}", name, spec)
}
