package nodeclass_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
)

var _ = Describe("Cost", func() {
	BeforeEach(func() { publish(al2023("v20260101")) })

	It("makes no more AWS calls for identical classes, and one write for each", func() {
		startManager()
		Eventually(statusOf(launchClass(aliased("al2023@latest")))).Should(beReady())
		aws.ResetCalls()
		var classes []client.Object
		for range 10 {
			classes = append(classes, launchClass(aliased("al2023@latest")), ec2NodeClass(aliased("al2023@latest")))
		}
		for _, class := range classes {
			Eventually(statusOf(class)).Should(beReady())
		}
		Expect(aws.CallCounts()).To(BeEmpty())
		Expect(statusWrites.Load()).To(BeEquivalentTo(21))
	})

	It("writes nothing while idle, though free addresses change and the manager restarts", func() {
		stop := startManager()
		classes := []client.Object{launchClass(aliased("al2023@latest")), ec2NodeClass(aliased("al2023@latest"))}
		for _, class := range classes {
			Eventually(statusOf(class)).Should(beReady())
		}
		// A new class shares the lookups of the others, so once it is ready they have their answers too.
		refreshed := func() {
			barrier := launchClass(aliased("al2023@latest"))
			Eventually(statusOf(barrier)).Should(beReady())
		}
		statusWrites.Store(0)

		for round := range 2 {
			subnet := account.Subnets[round]
			subnet.FreeAddresses = 1000
			aws.PutSubnet(subnet)
			aws.ResetCalls()
			clock.Step(time.Minute)
			Eventually(aws.Calls).WithArguments("DescribeSubnets").Should(Equal(1))
			refreshed()
		}
		stop()
		startManager()
		refreshed()

		Consistently(statusWrites.Load, time.Second).Should(BeEquivalentTo(3), "only the three barriers are written")
		for _, class := range classes {
			Expect(eventsOf(class)()).To(BeEmpty(), "a healthy start is no news")
		}
	})

	It("gets fresh answers for each new value of the recheck annotation", func() {
		startManager()
		class := launchClass(aliased("al2023@latest"))
		Eventually(statusOf(class)).Should(beReady())
		for i, value := range []string{"first", "second"} {
			aws.RemoveSubnet(account.Subnets[i].ID)
			recheck(class, value)
			Eventually(statusOf(class)).Should(HaveField("Subnets", HaveLen(2-i)))
		}
		last := account.Subnets[2]
		Expect(statusOf(class)()).To(HaveField("Subnets", ConsistOf(v1alpha1.Subnet{ID: last.ID, Zone: last.Zone, ZoneID: last.ZoneID})))
		Expect(aws.Calls("DescribeSubnets")).To(Equal(3))
	})
})
