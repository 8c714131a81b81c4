//go:build e2e

package install_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// node exists only in the API: no kubelet stands behind it.
type node struct {
	name, taint string
	karpenter   bool
}

func (n node) create() {
	GinkgoHelper()
	object := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: n.name, Labels: map[string]string{corev1.LabelOSStable: "linux", corev1.LabelHostname: n.name}},
		Status: corev1.NodeStatus{Allocatable: corev1.ResourceList{
			"cpu": resource.MustParse("2"), "memory": resource.MustParse("4Gi"), "pods": resource.MustParse("10"),
		}},
	}
	if n.karpenter {
		object.Labels["karpenter.sh/nodepool"] = "default"
	}
	Expect(cp.Client.Create(ctx, object)).To(Succeed())
	DeferCleanup(func() { Expect(cp.Client.Delete(ctx, object)).To(Succeed()) })
	// The API server taints each new node as not ready.
	object.Spec.Taints = nil
	if n.taint != "" {
		object.Spec.Taints = []corev1.Taint{{Key: n.taint, Effect: corev1.TaintEffectNoSchedule}}
	}
	Expect(cp.Client.Update(ctx, object)).To(Succeed())
}

var _ = DescribeTable("the real scheduler places both replicas",
	func(namespace string, nodes []node, first, second string) {
		for _, n := range nodes {
			n.create()
		}
		m := withHelm(namespace)
		m.apply("dev")
		DeferCleanup(func() {
			m.uninstall()
			removeCRDs()
			// While its ReplicaSet lasts, a pod comes back, and no kubelet ends one that has a node.
			Eventually(func() string {
				kubectl("delete", "pods", "--all", "--force", "--wait=false", "--namespace", namespace)
				return kubectl("get", "replicasets,pods", "-o=name", "--namespace", namespace)
			}).Should(BeEmpty())
		})
		startComponent("kube-scheduler")
		Eventually(podsIn(namespace)).Should(ConsistOf(HaveField("Spec.NodeName", first), HaveField("Spec.NodeName", second)))
	},
	Entry("apart, and off Karpenter's nodes", "spread", []node{
		{name: "karpenter-1", karpenter: true}, {name: "karpenter-2", karpenter: true},
		{name: "system-1", taint: "CriticalAddonsOnly"}, {name: "system-2", taint: "CriticalAddonsOnly"},
	}, "system-1", "system-2"),
	Entry("on the one node left when Karpenter's are broken", "broken", []node{
		{name: "karpenter-1", karpenter: true, taint: corev1.TaintNodeNotReady}, {name: "system-1", taint: "CriticalAddonsOnly"},
	}, "system-1", "system-1"),
	Entry("on Karpenter's nodes when there are no others", "only", []node{
		{name: "karpenter-1", karpenter: true}, {name: "karpenter-2", karpenter: true},
	}, "karpenter-1", "karpenter-2"),
)
