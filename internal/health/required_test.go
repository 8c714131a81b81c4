package health

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/condition"
)

// transitions gives the times of Healthy, the scale-up and the scale-down.
func transitions(s v1alpha1.NodeGroupStatus) []time.Time {
	return []time.Time{
		condition.Get(s.Conditions, v1alpha1.ConditionHealthy).LastTransitionTime.UTC(),
		s.ScaleUp.LastTransitionTime.Time, s.ScaleDown.LastTransitionTime.Time,
	}
}

var _ = Describe("health", func() {
	It("N1: holds while a scale-up is in progress", func() {
		limits.Provisioning = time.Minute
		ng1, ng2 := ng("ng1", 5, ready()), ng("ng2", 1, ready())
		ng1.request(4, t0)
		c := clusterOf(ng1, ng2).observe(t0)
		Expect(c.healthy()).To(BeTrue())
		c.expectNoFailures(2)
		Expect([]v1alpha1.ScalingState{c.status.ScaleUp.State, ng1.status.ScaleUp.State, ng2.status.ScaleUp.State}).
			To(Equal([]v1alpha1.ScalingState{"InProgress", "InProgress", "NoActivity"}))
	})

	It("N2: holds at zero, and while scaling from zero", func() {
		limits.Provisioning = time.Minute
		ng1 := ng("ng1", 0)
		c := clusterOf(ng1).observe(at(-5 * time.Second))
		Expect([]bool{c.healthy(), ng1.healthy()}).To(HaveEach(true))
		Expect(ng1.status.ScaleUp.State).To(Equal(v1alpha1.ScaleUpNoActivity))
		c.expectNoFailures(1)
		ng1.Target = 3
		c.observe(at(-3 * time.Second)).observe(t0)
		Expect([]bool{c.healthy(), ng1.healthy()}).To(HaveEach(true))
		Expect(ng1.status.ScaleUp).To(And(HaveField("State", v1alpha1.ScaleUpInProgress), HaveField("Request.Increase", int32(3))))
	})

	It("N3, N5: tolerates one unready node, and shows a scale-down candidate", func() {
		ng1, ng2 := ng("ng1", 1, ready()), ng("ng2", 1, unready())
		c := clusterOf(ng1, ng2).observe(t0)
		Expect([]bool{c.healthy(), ng1.healthy()}).To(HaveEach(true))
		Expect(c.status.ScaleUp.State).To(Equal(v1alpha1.ScaleUpNoActivity))
		c.expectNoFailures(2)

		ng1.Instances[0].Node.Candidate = true
		c.observe(t0).expectNoFailures(2)
		Expect([]bool{c.healthy(), ng1.healthy(), ng2.healthy()}).To(HaveEach(true))
		Expect([]v1alpha1.ScalingState{c.status.ScaleUp.State, c.status.ScaleDown.State, ng1.status.ScaleDown.State, ng2.status.ScaleDown.State}).
			To(Equal([]v1alpha1.ScalingState{"NoActivity", "CandidatesPresent", "CandidatesPresent", "NoCandidates"}))
	})

	It("N4: takes a node in no group, even as a candidate", func() {
		c := (&cluster{strays: []*Node{ready()}}).observe(t0)
		c.strays[0].Candidate = true
		c.observe(t0).expectNoFailures(0)
		Expect(c.status).To(And(HaveField("UngroupedNodes", int32(1)), HaveField("Nodes.Ready", int32(1))))
	})

	It("N6: fails a group that is short with no request", func() {
		ng1 := ng("ng1", 5, ready())
		c := clusterOf(ng1, ng("ng2", 1, ready())).observe(t0)
		Expect([]bool{c.healthy(), ng1.healthy()}).To(Equal([]bool{true, false}))
		c.expectNoFailures(2)
	})

	It("N7: fails a cluster whose groups each pass", func() {
		ng1 := ng("ng1", 1, unready())
		c := clusterOf(ng1, ng("ng2", 1, unready())).observe(t0)
		Expect([]bool{c.healthy(), ng1.healthy()}).To(Equal([]bool{false, true}))
		c.expectNoFailures(2)
	})

	It("N8: fails a group as soon as its scale-up times out", func() {
		limits.Provisioning = 2 * time.Minute
		ng1 := ng("ng1", 5, ready())
		ng1.request(4, at(-3*time.Minute))
		c := clusterOf(ng1).observe(t0)
		Expect([]bool{c.healthy(), ng1.healthy()}).To(Equal([]bool{true, false}))
		Expect(ng1.failures()).To(Equal([]string{"timeout at 0s"}))
	})

	It("N10: counts upcoming nodes", func() {
		c := clusterOf(ng("ng1", 7, ready()), ng("ng2", 2, unready()),
			ng("ng3", 2, nodeWith(at(-time.Minute), corev1.ConditionFalse)), ng("ng4", 1, unready())).observe(t0)
		for i, upcoming := range []int32{6, 1, 2, 0} {
			Expect(c.groups[i].status.Upcoming).To(Equal(upcoming), c.groups[i].name)
		}
		c.expectNoFailures(4)
	})

	It("N11: remembers since when a size has been incorrect", func() {
		ng1 := ng("ng1", 5, bare())
		expect := func(now time.Duration, current int32, since time.Duration) {
			GinkgoHelper()
			ng1.observe(at(now))
			Expect(ng1.status.IncorrectSize).To(Equal(&v1alpha1.IncorrectSize{Expected: 5, Current: current, Since: stamp(at(since))}))
		}
		expect(-5*time.Minute, 1, -5*time.Minute)
		expect(-4*time.Minute, 1, -5*time.Minute)
		ng1.add(bare())
		expect(-3*time.Minute, 2, -3*time.Minute)
	})

	It("N12: stops expecting an instance that stays unregistered", func() {
		limits.Provisioning = 10 * time.Second
		ng1 := ng("ng1", 2, bare(), nil)
		unregistered := HaveField("UnregisteredInstances", ConsistOf(v1alpha1.UnregisteredInstance{ID: "ng1-2", Since: stamp(at(-time.Minute))}))
		ng1.observe(at(-time.Minute))
		Expect(ng1.status).To(And(unregistered, HaveField("Upcoming", int32(1))))
		ng1.observe(at(time.Minute))
		Expect(ng1.status).To(And(unregistered, HaveField("Upcoming", int32(0))))
		ng1.Instances[1].Node = bare()
		ng1.observe(at(time.Minute))
		Expect(ng1.status.UnregisteredInstances).To(BeEmpty())
	})

	It("N13: moves a transition time only on a transition", func() {
		// A FleetReport's status is written through the same two calls as a group's.
		statuses, later := map[string]*v1alpha1.NodeGroupStatus{"cluster": {}, "ng1": {}, "ng2": {}}, at(10*time.Second)
		probe := func(now time.Time, up, down v1alpha1.ScalingState, names ...string) {
			for _, name := range names {
				condition.Edit(&statuses[name].Conditions, 1, now).Set(v1alpha1.ConditionHealthy, "True", "", "")
				moveTo(&statuses[name].ScaleUp.Activity, up, now)
				moveTo(&statuses[name].ScaleDown.Activity, down, now)
			}
		}
		probe(t0, "InProgress", "", "cluster", "ng1")
		probe(later, "NotNeeded", "NoCandidates", "cluster", "ng2", "ng1")
		Expect(transitions(*statuses["cluster"])).To(Equal([]time.Time{t0, later, later}))
		Expect(transitions(*statuses["ng1"])).To(Equal([]time.Time{t0, later, later}))
		Expect(transitions(*statuses["ng2"])).To(Equal([]time.Time{later, later, later}))
	})

	It("N13: does so in a whole evaluation, where a scale-up ends in NoActivity", func() {
		ng1, ng2, later := ng("ng1", 2, ready()), ng("ng2", 1, ready()), at(10*time.Second)
		ng1.request(1, t0)
		c := clusterOf(ng1).observe(t0)
		c.status.ScaleDown, ng1.status.ScaleDown = v1alpha1.Activity{}, v1alpha1.ScaleDown{}
		ng1.add(ready())
		c.groups = []*watched{ng2, ng1}
		c.observe(later)

		Expect(transitions(ng1.status)).To(Equal([]time.Time{t0, later, later}))
		Expect(transitions(ng2.status)).To(HaveEach(later))
		Expect(transitions(v1alpha1.NodeGroupStatus{
			Conditions: c.status.Conditions, ScaleUp: v1alpha1.ScaleUp{Activity: c.status.ScaleUp}, ScaleDown: v1alpha1.ScaleDown{Activity: c.status.ScaleDown},
		})).To(Equal([]time.Time{t0, later, later}))
	})

	It("N15: totals the groups only", func() {
		ng1, ng2, ng3 := ng("ng1", 5, ready()), ng("ng2", 1, ready()), ng("ng3", 1)
		c := &cluster{groups: []*watched{ng1, ng2}, strays: []*Node{ready()}}
		totals := func(minutes time.Duration) [2]int32 {
			c.observe(at(minutes * time.Minute))
			return [2]int32{c.status.Current, c.status.Target}
		}
		Expect(totals(0)).To(Equal([2]int32{2, 6}))
		ng1.add(ready())
		Expect(totals(1)).To(Equal([2]int32{3, 6}))
		c.groups = append(c.groups, ng3)
		Expect(totals(2)).To(Equal([2]int32{3, 7}))
		ng1.Target, ng2.Target, ng3.Target = 10, 10, 10
		Expect(totals(3)).To(Equal([2]int32{3, 30}))
	})
})
