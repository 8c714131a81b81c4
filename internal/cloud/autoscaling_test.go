package cloud_test

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/internal/cloud"
	"github.com/nodegate/nodegate/test/awssim"
)

var _ = Describe("Auto Scaling", func() {
	It("reads a hundred groups in a call, by tag or by name, and follows short pages", func(ctx SpecContext) {
		names := []string{"absent"}
		for i := range 250 {
			names = append(names, fmt.Sprint("group-", i))
			sim.PutAutoScalingGroup(awssim.AutoScalingGroup{Name: names[i+1], Tags: map[string]string{fmt.Sprint("key-", i%5): ""}})
		}
		Expect(client.GroupsNamed(ctx, names)).To(HaveLen(250))
		Expect(client.GroupsTagged(ctx, []string{"key-0", "key-1"})).To(HaveLen(100))
		Expect(sim.TotalCalls()).To(Equal(4))
		sim.SetPaging(awssim.Paging{Size: 30})
		Expect(client.GroupsTagged(ctx, []string{"key-0", "key-1"})).To(HaveLen(100))
	})

	DescribeTable("tells a weighted group that has no instance by its instance types",
		func(ctx SpecContext, weights []int, weighted bool) {
			sim.PutAutoScalingGroup(awssim.AutoScalingGroup{Name: "mixed", Desired: 16, Created: start, TypeWeights: weights})
			Expect(client.GroupsNamed(ctx, []string{"mixed"})).To(ConsistOf(And(HaveField("Weighted", weighted), HaveField("Created", start))))
		},
		Entry("with none", []int{}, false),
		Entry("that all count as one", []int{1, 1}, false),
		Entry("of which one counts as eight", []int{1, 8}, true),
	)

	It("picks the launches out of a group's activities, oldest first", func(ctx SpecContext) {
		later := start.Add(time.Minute)
		sim.PutAutoScalingGroup(awssim.AutoScalingGroup{Name: "workers", Activities: []awssim.Activity{
			awssim.LaunchFailed("Volume is attached to i-0b\n", later), awssim.Launched("i-0a", start),
			{Description: "Terminating EC2 instance: i-0c", StatusCode: "Cancelled", StartTime: start},
			{Description: "Launching a new EC2 instance into warm pool: i-0d", StatusCode: "Successful", StartTime: start},
		}})
		Expect(client.GroupLaunches(ctx, "workers")).To(Equal([]cloud.GroupLaunch{
			{InstanceID: "i-0a", Started: start, Ended: start, Succeeded: true},
			{Started: later, Ended: later, Failed: true, Message: "Volume is attached to i-0b"},
		}))
	})
})
