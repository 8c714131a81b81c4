package health

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

var _ = DescribeTable("N17: a node is still starting if its trouble is as old as it is",
	func(conditionType, status, taint string, starting bool) {
		dated := func(age time.Duration) Node {
			since := stamp(at(age))
			node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{CreationTimestamp: stamp(t0)}}
			node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeConditionType(conditionType), Status: corev1.ConditionStatus(status), LastTransitionTime: since}}
			if taint != "" {
				node.Spec.Taints = []corev1.Taint{{Key: "node.kubernetes.io/" + taint, Effect: corev1.TaintEffectNoSchedule, TimeAdded: &since}}
			}
			whole := NodeOf(node)
			node.Spec.Taints, node.Status.Conditions = Trim(node)
			Expect(NodeOf(node)).To(Equal(whole))
			return whole
		}
		Expect(dated(time.Minute)).To(And(HaveField("Starting", starting), HaveField("Ready", !starting)))
		Expect(dated(30 * time.Minute).Starting).To(BeFalse())
	},
	Entry(nil, "Ready", "False", "", true),
	Entry(nil, "Ready", "Unknown", "", true),
	Entry(nil, "Ready", "False", "not-ready", true),
	Entry(nil, "Ready", "Unknown", "not-ready", true),
	Entry(nil, "DiskPressure", "True", "", true),
	Entry(nil, "DiskPressure", "True", "disk-pressure", true),
	Entry(nil, "NetworkUnavailable", "True", "", true),
	Entry(nil, "NetworkUnavailable", "True", "network-unavailable", true),
	Entry(nil, "Ready", "True", "", false),
	Entry(nil, "Ready", "True", "not-ready", true),
	Entry(nil, "DiskPressure", "False", "disk-pressure", true),
	Entry(nil, "NetworkUnavailable", "False", "network-unavailable", true),
)

var _ = It("gives a node that has not reported until the start-up limit", func() {
	g := ng("g", 1, nodeWith(t0))
	Expect(g.observe(t0).Due()).To(Equal(at(15 * time.Minute)))
	Expect(g.status.Nodes.NotStarted).To(BeEquivalentTo(1))
	g.observe(at(15 * time.Minute))
	Expect(g.readiness()).To(Equal("False NodesUnready: 0 of 1 node ready. 1 node unready: node"))
})

var _ = It("takes a young node with only the API server's undated taint to be starting", func() {
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{CreationTimestamp: stamp(t0)}}
	node.Spec.Taints = []corev1.Taint{{Key: corev1.TaintNodeNotReady}}
	node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue, LastTransitionTime: stamp(at(time.Minute))}}
	Expect(NodeOf(node)).To(And(HaveField("Ready", false), HaveField("Starting", true)))
})
