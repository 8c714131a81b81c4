package topology_test

import (
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/topology"
)

func minute(n int) time.Time { return time.Date(2026, time.January, 1, 0, n, 0, 0, time.UTC) }

// machineIs sets a Machine's two conditions, both as of a minute at which it was also created.
func (f *fixture) machineIs(name string, upToDate, available string, since int) *fixture {
	return f.edit(name, fmt.Sprintf(`{metadata: {creationTimestamp: %[3]q}, status: {conditions: [
 {type: UpToDate, status: %[1]q, lastTransitionTime: %[3]q}, {type: Available, status: %[2]q, lastTransitionTime: %[3]q},
 {type: Deleting, reason: DrainingNode}]}}`, upToDate, available, minute(since).Format(time.RFC3339)))
}

func (f *fixture) outdated() *fixture { return f.machineIs(worker, "False", "True", 5) }

func (f *fixture) progress(now int, before ...v1alpha1.GroupProgress) topology.Progress {
	return f.state(f.reader()).Progress(topology.ProgressOptions{Now: minute(now), StallAfter: 20 * time.Minute, Before: before})
}

const successor = "Machine/shop-web-1"

var _ = Describe("rollout progress", func() {
	It("counts every group of a settled Cluster", func() {
		Expect(newFixture().progress(99)).To(Equal(topology.Progress{Groups: []v1alpha1.GroupProgress{
			{Kind: "ControlPlane", Name: "shop-cp", State: "UpToDate", UpToDate: 1, Total: 1},
			{Kind: "MachineDeployment", Name: "shop-web", Worker: "web", State: "UpToDate", UpToDate: 2, Total: 2},
			{Kind: "MachinePool", Name: "shop-batch", Worker: "batch", State: "UpToDate", UpToDate: 2, Total: 2},
		}}))
	})

	DescribeTable("lists first the group that is behind",
		func(change func(*fixture), now int, want string) {
			f := newFixture()
			change(f)
			g := f.progress(now).Groups[0]
			Expect(strings.TrimSpace(fmt.Sprintf("%s %s %d/%d %s", g.Name, g.State, g.UpToDate, g.Total, g.Message))).To(Equal(want))
			namesMachine := g.Machine != ""
			Expect(namesMachine).To(Equal(g.State == v1alpha1.RolloutStalled))
		},
		Entry("within its time", func(f *fixture) { f.outdated() }, 24, "shop-web RollingOut 1/2"),
		Entry("at the end of it", func(f *fixture) { f.outdated() }, 25,
			`shop-web Stalled 1/2 Machine "shop-web-0" is outdated, and nothing is replacing it`),
		Entry("given more by a machine that became available", func(f *fixture) { f.outdated().machineIs(successor, "True", "True", 15) }, 34,
			"shop-web RollingOut 1/2"),
		Entry("given none by one more that does not start", func(f *fixture) {
			f.outdated().machineIs(successor, "True", "False", 24).edit(successor, "status: {phase: Provisioning}")
		}, 25, `shop-web Stalled 1/2 Machine "shop-web-1" is new and not available (Provisioning)`),
		Entry("held up by a drain", func(f *fixture) { f.outdated().edit(worker, deleting) }, 30,
			`shop-web Stalled 1/2 Machine "shop-web-0" is still being deleted (DrainingNode)`),
		Entry("held up by a broken control plane Machine", func(f *fixture) { f.machineIs("Machine/shop-cp-0", "False", "False", 0) }, 30,
			`shop-cp Stalled 0/1 Machine "shop-cp-0" is outdated and not available (Running)`),
		Entry("never stalled under OnDelete", func(f *fixture) { f.outdated().edit(web, "spec: {rollout: {strategy: {type: OnDelete}}}") }, 99,
			"shop-web Waiting 1/2 Its strategy is OnDelete, so outdated machines stay until they are deleted"),
		Entry("nor while paused", func(f *fixture) { f.outdated().edit(web, "spec: {paused: true}") }, 99, "shop-web Waiting 1/2 It is paused"),
		Entry("nor while the Cluster is", func(f *fixture) { f.outdated().edit(shop, "spec: {paused: true}") }, 99, "shop-web Waiting 1/2 The Cluster is paused"),
		Entry("with an upgrade to come", func(f *fixture) { f.edit(web, "spec: {template: {spec: {version: v1.33.0}}}") }, 99,
			"shop-web Waiting 0/2 Its upgrade is deferred, or waits for its turn"),
		Entry("from a pool's status", func(f *fixture) { f.edit("MachinePool/shop-batch", "status: {upToDateReplicas: 1}") }, 99, "shop-batch RollingOut 1/2"),
	)

	It("says when a rollout will stall", func() {
		Expect(newFixture().outdated().progress(6).NextStall).To(BeTemporally("==", minute(25)))
	})

	DescribeTable("gives a rollout its whole time again after a long wait",
		func(object, wait string) {
			waiting := newFixture().outdated().edit(object, wait).progress(98)
			f := newFixture().outdated()
			resumed := f.progress(99, waiting.Groups...)
			Expect(resumed.Groups[0].State).To(Equal(v1alpha1.RolloutInProgress))
			Expect(resumed.NextStall).To(BeTemporally("==", minute(119)))
			Expect(f.progress(118, resumed.Groups...)).To(Equal(resumed))
			stalled := f.progress(119, resumed.Groups...)
			Expect(stalled.Groups[0].State).To(Equal(v1alpha1.RolloutStalled))
			Expect(newFixture().progress(120, stalled.Groups...)).To(Equal(newFixture().progress(120)))
		},
		Entry("for a paused Cluster", shop, "spec: {paused: true}"),
		Entry("for a paused deployment", web, "spec: {paused: true}"),
		Entry("for its annotation", web, `metadata: {annotations: {cluster.x-k8s.io/paused: ""}}`),
		Entry("under OnDelete", web, "spec: {rollout: {strategy: {type: OnDelete}}}"),
	)

	It("tells the last machine of a rollout from a broken one outside any", func() {
		f := newFixture().machineIs(worker, "True", "False", 5)
		Expect(f.progress(30).Groups).To(HaveEach(HaveField("State", v1alpha1.RolloutUpToDate)))
		rolling := v1alpha1.GroupProgress{Kind: "MachineDeployment", Name: "shop-web", State: "RollingOut"}
		Expect(f.progress(30, rolling).Groups[0].Machine).To(Equal("shop-web-0"))
	})
})
