package health

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

var _ = Describe("scaling", func() {
	It("N9: drops a scale-down request when it is due", func() {
		ng1 := ng("ng1", 1, bare())
		ng1.on(t0).requestScaleDown(1, at(time.Minute))
		ng1.on(at(59 * time.Second)).expire()
		Expect(ng1.status.ScaleDown.Requests).To(HaveLen(1))
		ng1.on(at(5 * time.Minute)).expire()
		Expect(ng1.status.ScaleDown.Requests).To(BeEmpty())
		Expect(ng1.failures()).To(BeEmpty())
	})

	It("N14: backs off, doubles, and forgets on success", func() {
		limits.Provisioning = 2 * time.Minute
		ng1 := ng("ng1", 4, ready(), ready(), ready())
		c, t2 := clusterOf(ng1), at(5*time.Minute+time.Second)
		t3 := t2.Add(5*time.Minute + time.Second)
		state := func(now time.Time) v1alpha1.ScalingState {
			Expect([]bool{c.observe(now).healthy(), ng1.healthy()}).To(HaveEach(true))
			return ng1.status.ScaleUp.State
		}
		ng1.request(1, at(-3*time.Minute))
		Expect(state(t0)).To(Equal(v1alpha1.ScaleUpBackoff))
		Expect(state(t2)).To(Equal(v1alpha1.ScaleUpNoActivity))
		ng1.request(1, t2.Add(-121*time.Second))
		Expect(state(t2)).To(Equal(v1alpha1.ScaleUpBackoff))
		Expect(state(t3)).To(Equal(v1alpha1.ScaleUpBackoff))
		ng1.request(1, t3)
		ng1.add(ready())
		Expect(state(t3)).To(Equal(v1alpha1.ScaleUpNoActivity))
		Expect(ng1.status.ScaleUp.Backoff).To(BeNil())
	})

	It("N16: keeps one request, whose clock only more nodes restart", func() {
		limits.Provisioning = 10 * time.Second
		ng1, later := ng("ng1", 5), at(time.Minute)
		after := func(delta int32, now time.Time) *v1alpha1.ScaleUpRequest {
			ng1.request(delta, now)
			return ng1.status.ScaleUp.Request
		}
		request := func(increase int32, start time.Time) *v1alpha1.ScaleUpRequest {
			return &v1alpha1.ScaleUpRequest{Increase: increase, Start: stamp(start), Due: stamp(start.Add(10 * time.Second))}
		}
		Expect(after(100, t0)).To(Equal(request(100, t0)))
		Expect(after(-20, later)).To(Equal(request(80, t0)))
		Expect(after(30, later)).To(Equal(request(110, later)))
		Expect(after(-200, t0)).To(BeNil())
		Expect(after(-200, t0)).To(BeNil())
	})

	It("N18: keeps each group's failures in order, until they are cleared", func() {
		limits.ToleratedUnready, limits.MaxUnreadyPercent = 0, 0
		ng1, ng2 := ng("ng1", 0), ng("ng2", 0)
		ng1.on(t0).fail("timeout", "", t0)
		ng2.on(t0).fail("timeout", "", t0)
		ng1.on(at(time.Minute)).fail("apiCallError", "", at(time.Minute))
		Expect(ng1.failures()).To(Equal([]string{"timeout at 0s", "apiCallError at 1m0s"}))
		Expect(ng2.failures()).To(Equal([]string{"timeout at 0s"}))
		clusterOf(ng1, ng2).observe(at(time.Minute + limits.BackoffReset)).expectNoFailures(2)
	})

	It("doubles up to the maximum, but not inside a backoff, and starts afresh after the reset", func() {
		g := ng("g", 0)
		var lengths []float64
		for _, minute := range []time.Duration{0, 1, 6, 16, 36, 66, 246} {
			tracker := g.observe(at(minute * time.Minute))
			tracker.fail("x", "", tracker.clock.now)
			lengths = append(lengths, g.status.ScaleUp.Backoff.Until.Sub(tracker.clock.now).Minutes())
		}
		Expect(lengths).To(Equal([]float64{5, 5, 10, 20, 30, 30, 5}))
	})

	It("opens a request for a replacement, and only once", func() {
		g := ng("g", 1, ready())
		g.observe(t0)
		g.Instances[0].Leaving = true
		g.add(nil).Created = at(time.Second)
		Expect(g.observe(at(time.Minute)).Due()).To(Equal(at(15*time.Minute + 2*time.Second)))
		Expect(g.status.ScaleUp.Request.Start).To(Equal(stamp(at(time.Second))))
		g.observe(at(16 * time.Minute))
		g.observe(at(17 * time.Minute))
		Expect(g.failures()).To(Equal([]string{"timeout at 16m0s"}))
		g.observe(at(24 * time.Hour))
		Expect(g.status.ScaleUp).To(And(HaveField("Request", BeNil()), HaveField("Failures", BeEmpty())))
	})

	It("does not say that an old instance never registered because its Node just went", func() {
		g := ng("g", 1, ready())
		g.Instances[0].Created = longAgo
		g.observe(t0)
		g.Instances[0].Node = nil
		g.observe(at(time.Minute))
		Expect(g.status.Nodes).To(Equal(&v1alpha1.NodeCounts{Unregistered: 1}))
	})

	It("ages the instances past the list's cap too", func() {
		g := ng("g", 250, make([]*Node, 250)...)
		g.observe(t0)
		g.observe(at(10 * time.Minute))
		g.observe(at(16 * time.Minute))
		Expect(g.status).To(And(HaveField("Nodes.LongUnregistered", int32(250)), HaveField("UnregisteredOmitted", int32(150))))
	})

	It("excuses the nodes of a scale-down until it is due", func() {
		g := ng("g", 3, ready(), ready(), ready())
		g.observe(t0)
		g.Target = 1
		g.observe(t0)
		Expect(g.status).To(And(HaveField("AcceptableSize", Equal(&v1alpha1.SizeRange{Min: 1, Max: 3})), HaveField("IncorrectSize", BeNil())))
		g.observe(at(15 * time.Minute))
		Expect(g.status.IncorrectSize).To(HaveField("Current", int32(3)))
	})

	It("runs no timer out while the group is stale", func() {
		g := ng("g", 1, nil)
		g.observe(t0)
		g.on(at(time.Hour)).Stale("Throttled", "slow down")
		Expect(g.readiness()).To(Equal("Unknown Stale: The counts are the last that were seen, and may be stale: slow down"))
		g.Instances[0].Node = ready()
		Expect(g.observe(at(time.Hour)).News()).To(Equal(News{Finished: true}))
	})

	It("blames a class that is not ready or has findings, only while nodes fail to join", func() {
		g := ng("g", 1, nil)
		g.Instances[0].Created = longAgo
		g.class = &Class{Kind: "LaunchClass", Name: "gpu", Status: &v1alpha1.NodeClassStatus{
			Reason: "InvalidSpec", Conditions: []metav1.Condition{{Type: "Ready", Status: "False"}},
			Audit: v1alpha1.Audit{Findings: []v1alpha1.Finding{{Rule: "userdata.format"}}},
		}}
		g.observe(t0)
		Expect(g.readiness()).To(Equal(`False NodesNeverRegistered: 0 of 1 node ready. 1 instance never registered: g-1. ` +
			`Its LaunchClass "gpu" is not ready (InvalidSpec) and has 1 finding: userdata.format`))
		g.Instances[0].Node = ready()
		g.observe(t0)
		Expect(g.readiness()).To(Equal("True Ready: 1 of 1 node ready"))
	})
})
