package health

import (
	"flag"
	"fmt"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/equality"
	"pgregory.net/rapid"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

// disturb makes one random change to a group.
func disturb(t *rapid.T, g *watched, now time.Time, serial int) {
	flip := func(label string) bool { return rapid.IntRange(0, 3).Draw(t, label) == 0 }
	past := now.Add(-time.Duration(rapid.IntRange(0, 1800).Draw(t, "age")) * time.Second)
	i := rapid.IntRange(0, max(0, len(g.Instances)-1)).Draw(t, "instance")
	switch change := rapid.IntRange(0, 7).Draw(t, "change"); {
	case change == 0:
		g.Target = rapid.Int32Range(0, 8).Draw(t, "target")
	case change == 1:
		g.FailedLaunches = []v1alpha1.ScaleUpFailure{{Reason: "LaunchFailed", Time: stamp(past)}}
	case change == 7:
		g.Dropped = append(g.Dropped, Dropped{ID: fmt.Sprint("dropped-", serial), Created: past, Deleted: past})
	case change == 2, len(g.Instances) == 0:
		g.Instances = append(g.Instances, Instance{ID: fmt.Sprint("i-", serial), Created: past, NeverJoined: flip("never joined")})
	case change == 3:
		g.Instances = slices.Delete(g.Instances, i, i+1)
	case change == 4:
		g.Instances[i].Leaving, g.Instances[i].LaunchFailed = flip("leaving"), flip("failed")
		if g.Instances[i].DrainingSince = (time.Time{}); g.Instances[i].Leaving && flip("draining") {
			g.Instances[i].DrainingSince = past
		}
	default:
		g.Instances[i].Node = &Node{Name: "n", Created: past, Ready: !flip("unready"), Starting: flip("starting"), Deleting: flip("deleting")}
	}
}

var _ = It("keeps its counts consistent, and its status still until it is due", func() {
	Expect(flag.Set("rapid.seed", "1")).To(Succeed())
	Expect(flag.Set("rapid.nofailfile", "true")).To(Succeed())
	Expect(flag.Set("rapid.checks", "500")).To(Succeed())
	rapid.Check(GinkgoTB(), func(t *rapid.T) {
		want := NewWithT(t).Expect
		g, now := ng("g", rapid.Int32Range(0, 4).Draw(t, "first target")), t0
		g.DropsFailures = rapid.Bool().Draw(t, "drops failures")
		g.Created = at(-time.Duration(rapid.IntRange(0, 30).Draw(t, "group's age")) * time.Minute)
		for step := range 30 {
			now = now.Add(time.Duration(rapid.IntRange(0, 400).Draw(t, "wait")) * time.Second)
			disturb(t, g, now, step)
			due := g.observe(now).Due()

			var nodes, nodeless int32
			for _, instance := range g.Instances {
				if instance.Node != nil {
					nodes++
				} else if !instance.Leaving {
					nodeless++
				}
			}
			s, n := g.status, g.status.Nodes
			want([]int32{n.Registered, n.Ready + n.Unready + n.NotStarted + n.BeingDeleted}).To(HaveEach(nodes))
			want([]int32{n.Unregistered + n.LongUnregistered, int32(len(s.UnregisteredInstances))}).To(HaveEach(nodeless))
			want([]int32{0, s.Upcoming, g.Target}).To(Satisfy(slices.IsSorted[[]int32]))
			want([]int32{0, s.AcceptableSize.Min, g.Target, s.AcceptableSize.Max}).To(Satisfy(slices.IsSorted[[]int32]))
			want(s.IncorrectSize == nil).To(Equal(s.AcceptableSize.Min <= nodes && nodes <= s.AcceptableSize.Max))
			if holds(s.Conditions, v1alpha1.ConditionReady) {
				want(g.healthy()).To(BeTrue())
				want(n.Unready + n.LongUnregistered).To(BeZero())
				want(n.Ready + n.BeingDeleted).To(BeNumerically(">=", g.Target))
			}

			lastStill := now.Add(24 * time.Hour)
			if !due.IsZero() {
				lastStill = due.Add(-time.Second)
			}
			for _, later := range []time.Time{now, lastStill} {
				again := *g
				again.status = *s.DeepCopy()
				want(again.observe(later).News()).To(BeZero())
				want(equality.Semantic.DeepEqual(again.status, s)).To(BeTrue(), "at %s:\n%+v\nbecame\n%+v", later.Sub(now), s, again.status)
			}
		}
	})
})
