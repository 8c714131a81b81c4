package health

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

var _ = Describe("a group seen for the first time", func() {
	It("is scaling up while it is young, until the timeout counted from its creation", func() {
		g := ng("g", 5)
		g.Created = at(-time.Minute)
		Expect(g.observe(t0).Due()).To(Equal(at(14*time.Minute + time.Second)))
		Expect(g.readiness()).To(Equal("False ScalingUp: 0 of 5 nodes ready. Waiting for 5 nodes"))
		Expect(g.healthy()).To(BeTrue())
		g.observe(at(15 * time.Minute))
		Expect(g.failures()).To(Equal([]string{"timeout at 15m0s"}))
		Expect(g.healthy()).To(BeFalse())
	})

	It("dates the scale-up by its newest instance, if it has some", func() {
		g := ng("g", 3)
		g.Created = at(-10 * time.Minute)
		g.add(nil).Created = at(-time.Minute)
		g.observe(t0)
		Expect(g.status.ScaleUp.Request).To(And(HaveField("Increase", int32(3)), HaveField("Start", stamp(at(-time.Minute)))))
	})

	It("lacks nodes if it is older than the timeout", func() {
		g := ng("g", 5)
		g.Created = at(-15*time.Minute - time.Second)
		g.observe(t0)
		Expect(g.readiness()).To(HavePrefix("False NodesMissing"))
		Expect(g.failures()).To(BeEmpty())
	})
})

var _ = Describe("an instance that its source drops", func() {
	var g *watched
	BeforeEach(func() {
		g = ng("g", 0)
		g.DropsFailures = true
	})

	It("fails once though no snapshot held it, as does another in the same second", func() {
		g.observe(t0)
		for _, id := range []string{"claim-10", "claim-1"} {
			g.Dropped = append(g.Dropped, Dropped{ID: id, Created: t0, Deleted: t0})
			Expect(g.observe(t0).News().Failures).To(HaveLen(1))
		}
		Expect(g.observe(at(time.Second)).News()).To(BeZero())
		Expect(g.readiness()).To(Equal("False ScaleUpFailed: 0 of 0 nodes ready. " +
			"The last scale-up failed (InstanceAbandoned): claim-1 was deleted before it registered"))
		g.observe(at(limits.BackoffReset))
		Expect(g.failures()).To(BeEmpty())
	})

	It("fails once if a snapshot held it too", func() {
		g.Target = 1
		g.add(nil).Created = t0
		g.observe(t0)
		g.Target, g.Instances, g.Dropped = 0, nil, []Dropped{{ID: "g-1", Created: t0, Deleted: at(time.Second)}}
		g.observe(at(2 * time.Second))
		g.observe(at(3 * time.Second))
		Expect(g.failures()).To(Equal([]string{"InstanceAbandoned at 2s"}))
	})

	It("is not new again once later failures have pushed it out of status", func() {
		for i := range MaxFailures + 3 {
			g.Dropped = append(g.Dropped, Dropped{ID: fmt.Sprint("claim-", i), Created: t0, Deleted: at(time.Duration(i/2) * time.Second)})
		}
		g.observe(at(time.Minute))
		Expect(g.failures()).To(HaveLen(MaxFailures))
		Expect(g.observe(at(time.Minute)).News()).To(BeZero())
	})

	It("is no failure if it had served, and lost its Node first", func() {
		g.Target = 1
		g.add(ready()).Created = longAgo
		g.observe(t0)
		g.Instances[0].Node, g.Instances[0].Reason = nil, ReasonNodeDeleted
		g.observe(t0)
		g.Target, g.Instances = 0, nil
		g.observe(at(time.Second))
		Expect(g.readiness()).To(HavePrefix("True ScaledToZero"))
	})
})

var _ = It("takes a node of unknown age that turns up unready in a scale-up to be starting, until the timeout", func() {
	g := ng("g", 2, &Node{Ready: true}, &Node{})
	g.observe(t0)
	g.Target = 3
	g.observe(t0)
	g.add(&Node{})
	for _, now := range []time.Time{at(time.Minute), at(2 * time.Minute)} {
		g.observe(now)
		Expect(g.status.Nodes).To(Equal(&v1alpha1.NodeCounts{Registered: 3, Ready: 1, Unready: 1, NotStarted: 1}))
	}
	g.observe(at(16 * time.Minute))
	Expect(g.readiness()).To(Equal("False NodesUnready: 1 of 3 nodes ready. 2 nodes unready"))
})
