package health

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/condition"
)

func TestHealth(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Health")
}

var (
	t0      = time.Date(2026, time.March, 2, 12, 0, 0, 0, time.UTC)
	longAgo = t0.AddDate(0, -1, 0)
	limits  Limits
)

var _ = BeforeEach(func() {
	limits = LimitsOf(v1alpha1.Thresholds{ToleratedUnready: new(int32(1)), MaxUnreadyPercent: new(int32(10))})
})

func at(offset time.Duration) time.Time { return t0.Add(offset) }

func nodeWith(created time.Time, ready ...corev1.ConditionStatus) *Node {
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "node", CreationTimestamp: stamp(created)}}
	for _, status := range ready {
		node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: status, LastTransitionTime: stamp(at(-time.Minute))}}
	}
	return new(NodeOf(node))
}

func ready() *Node   { return nodeWith(longAgo, corev1.ConditionTrue) }
func unready() *Node { return nodeWith(longAgo, corev1.ConditionFalse) }
func bare() *Node    { return nodeWith(longAgo) }

// watched is a group and its status.
type watched struct {
	Group
	name   string
	class  *Class
	status v1alpha1.NodeGroupStatus
}

// ng makes a group. A nil node is an instance without one.
func ng(name string, target int32, nodes ...*Node) *watched {
	g := &watched{name: name, Group: Group{Target: target}}
	for _, node := range nodes {
		g.add(node)
	}
	return g
}

func (g *watched) add(node *Node) *Instance {
	g.Instances = append(g.Instances, Instance{ID: fmt.Sprintf("%s-%d", g.name, len(g.Instances)+1), Node: node})
	return &g.Instances[len(g.Instances)-1]
}

func (g *watched) on(now time.Time) *Tracker { return Track(&g.status, 1, limits, now) }

func (g *watched) observe(now time.Time) *Tracker {
	tracker := g.on(now)
	tracker.Observe(&g.Group, g.class)
	return tracker
}

func (g *watched) request(delta int32, start time.Time) { g.on(start).requestScaleUp(delta, start) }

func (g *watched) healthy() bool { return holds(g.status.Conditions, v1alpha1.ConditionHealthy) }

func (g *watched) readiness() string {
	ready := condition.Get(g.status.Conditions, v1alpha1.ConditionReady)
	return fmt.Sprintf("%s %s: %s", ready.Status, ready.Reason, ready.Message)
}

// failures reads "reason at offset" for each.
func (g *watched) failures() (texts []string) {
	for _, failure := range g.status.ScaleUp.Failures {
		texts = append(texts, fmt.Sprintf("%s at %s", failure.Reason, failure.Time.Sub(t0)))
	}
	return texts
}

func holds(conditions []metav1.Condition, conditionType string) bool {
	return condition.Get(conditions, conditionType).Status == metav1.ConditionTrue
}

// cluster is groups, and nodes in none.
type cluster struct {
	groups []*watched
	strays []*Node
	status v1alpha1.FleetReportStatus
}

func clusterOf(groups ...*watched) *cluster { return &cluster{groups: groups} }

func (c *cluster) observe(now time.Time) *cluster {
	var fleet Fleet
	nodes := c.strays
	for _, g := range c.groups {
		g.observe(now)
		fleet.Monitors = append(fleet.Monitors, v1alpha1.NodeGroupMonitor{
			ObjectMeta: metav1.ObjectMeta{Name: g.name}, Status: g.status,
			Spec: v1alpha1.NodeGroupMonitorSpec{Source: v1alpha1.GroupSource{Kind: v1alpha1.SourceAutoScalingGroup, Name: g.name}},
		})
		for _, instance := range g.Instances {
			nodes = append(nodes, instance.Node)
		}
	}
	for _, node := range nodes {
		switch {
		case node == nil:
		case node.Plain():
			fleet.Plain++
		default:
			fleet.Nodes = append(fleet.Nodes, *node)
		}
	}
	fleet.Sum(&c.status, 1, limits, now)
	return c
}

func (c *cluster) healthy() bool { return holds(c.status.Conditions, v1alpha1.ConditionHealthy) }

func (c *cluster) expectNoFailures(groups int) {
	GinkgoHelper()
	Expect(c.status.Groups.Total).To(BeEquivalentTo(groups))
	for _, g := range c.groups {
		Expect(g.failures()).To(BeEmpty())
	}
}
