package health

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("an instance that is replaced only once it has drained", func() {
	var g *watched
	drain := func(i int, since time.Time) { g.Instances[i].Leaving, g.Instances[i].DrainingSince = true, since }
	BeforeEach(func() {
		g = ng("g", 2, ready(), ready())
		g.observe(t0)
		drain(1, t0)
	})

	It("is no problem, and its replacement gets the whole timeout", func() {
		Expect(g.observe(t0).Due()).To(Equal(at(15*time.Minute + time.Second)))
		Expect(g.readiness()).To(Equal("False NodesDraining: 1 of 2 nodes ready. 1 node must drain before a replacement is made"))
		Expect(StandingOf(&g.status)).To(Equal(Changing))
		g.Instances = g.Instances[:1]
		Expect(g.observe(at(10 * time.Minute)).Due()).To(Equal(at(25*time.Minute + time.Second)))
		Expect(g.readiness()).To(Equal("False ScalingUp: 1 of 2 nodes ready. Waiting for 1 node"))
	})

	It("is a problem once the drain outlasts the timeout", func() {
		g.observe(at(15*time.Minute + time.Second))
		Expect(g.readiness()).To(Equal("False NodesMissing: 1 of 2 nodes ready. 1 node still draining after 15m0s, which holds up a replacement"))
		Expect(g.failures()).To(BeEmpty())
	})

	It("does not keep the scale-up of the last replacement open", func() {
		g.observe(t0)
		g.Instances[1] = Instance{ID: "new", Created: at(time.Minute)}
		g.observe(at(time.Minute))
		g.Instances[1].Node = ready()
		drain(0, at(5*time.Minute))
		Expect(g.observe(at(5 * time.Minute)).News()).To(Equal(News{Finished: true}))
		Expect(g.readiness()).To(HavePrefix("False NodesDraining"))
	})

	DescribeTable("does not finish the scale-up that it was made for, and failed",
		func(node *Node) {
			g = ng("g", 1, ready())
			g.observe(t0)
			g.Target = 2
			g.Instances = append(g.Instances, Instance{ID: "first", Created: t0, NeverJoined: node == nil, Node: node})
			g.observe(t0)
			drain(1, at(10*time.Minute))
			Expect(g.observe(at(10 * time.Minute)).News()).To(BeZero())
			g.Instances[1] = Instance{ID: "second", Created: at(11 * time.Minute), NeverJoined: true}
			g.observe(at(11 * time.Minute))
			g.observe(at(15*time.Minute + time.Second))
			Expect(g.failures()).To(HaveLen(1))
		},
		Entry("by never joining", nil),
		Entry("by never turning ready", &Node{Name: "first", Created: t0, Starting: true}),
	)

	It("is no problem when a young one's Node stops on the way out", func() {
		g.Instances[1].Created = t0.Add(-time.Minute)
		g.observe(t0)
		g.Instances[1].Node = &Node{Name: "stopped"}
		g.observe(at(time.Minute))
		Expect(StandingOf(&g.status)).To(Equal(Changing))
	})

	It("excuses no other missing node", func() {
		g.Instances = g.Instances[1:]
		g.observe(t0)
		Expect(g.readiness()).To(Equal("False NodesMissing: 0 of 2 nodes ready. 1 node missing, with no scale-up to explain it"))
	})

	It("may take its time if a surge has replaced it already", func() {
		g.add(ready())
		g.observe(at(time.Hour))
		Expect(g.readiness()).To(Equal("True Ready: 2 of 2 nodes ready"))
	})
})
