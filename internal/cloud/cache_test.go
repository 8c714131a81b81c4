package cloud_test

import (
	"context"
	"fmt"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/internal/ami"
	"github.com/nodegate/nodegate/internal/cloud"
	"github.com/nodegate/nodegate/test/awssim"
)

var _ = Describe("sharing and caching", func() {
	var first cloud.ImageSelector
	BeforeEach(func() { first = putImages(2)[0] })

	It("makes one call for 500 callers of one query", func(ctx SpecContext) {
		answers := make([]cloud.Answer[[]ami.Image], 500)
		var callers sync.WaitGroup
		for i := range answers {
			callers.Go(func() { answers[i] = client.Images(ctx, anyAge, first)[0] })
		}
		callers.Wait()
		Expect(answers).To(HaveEach(WithTransform(idsOf, Equal([]string{"ami-0"}))))
		Expect(sim.CallCounts()).To(Equal(map[string]int{"DescribeImages": 1}))
	})

	It("shares a query whose owners are in another order", func(ctx SpecContext) {
		client.Images(ctx, anyAge, cloud.ImageSelector{Name: "image-0", Owners: []string{"self", "amazon"}})
		expectOwnImages(client.Images(ctx, anyAge, cloud.ImageSelector{Name: "image-0", Owners: []string{"amazon", "self", "self"}}))
		Expect(sim.TotalCalls()).To(Equal(1))
	})

	It("expires a round's answers together, and not before", func(ctx SpecContext) {
		early := client.Images(ctx, anyAge, first)[0]
		clock.Step(59 * time.Second)
		late := client.Images(ctx, anyAge, cloud.ImageSelector{ID: "ami-1"})[0]
		Expect([]time.Time{early.Expires, late.Expires}).To(HaveEach(start.Add(time.Minute)))

		sim.RemoveImage("ami-0")
		expectOwnImages(client.Images(ctx, anyAge, first))
		clock.SetTime(early.Expires)
		Expect(idsOf(client.Images(ctx, anyAge, first)[0])).To(BeEmpty())
		Expect(sim.TotalCalls()).To(Equal(3))
	})

	It("asks again, once, for a caller who needs a later answer", func(ctx SpecContext) {
		client.Images(ctx, anyAge, first)
		sim.RemoveImage("ami-0")
		clock.Step(time.Second)
		for range 3 {
			Expect(idsOf(client.Images(ctx, start, first)[0])).To(BeEmpty())
		}
		Expect(sim.TotalCalls()).To(Equal(2))
	})

	DescribeTable("keeps a failure for as long as it is likely to last",
		func(ctx SpecContext, kind awssim.FaultKind, kept time.Duration) {
			clearFault := sim.Inject(awssim.Fault{Kind: kind})
			Expect(client.Images(ctx, anyAge, first)[0].Expires).To(Equal(start.Add(kept)))
			clearFault()
			Expect(client.Images(ctx, anyAge, first)[0].Err).To(HaveOccurred())
			clock.Step(kept)
			expectOwnImages(client.Images(ctx, anyAge, first))
		},
		Entry("throttling", awssim.Throttle, 10*time.Second),
		Entry("a denial", awssim.Denied, time.Minute),
	)

	It("lets one caller give up without harm to the others", func(ctx SpecContext) {
		release := sim.Inject(awssim.Fault{Kind: awssim.Hang})
		gone, cancel := context.WithCancel(ctx)
		cancel()
		Expect(client.Images(gone, anyAge, first)[0].Err).To(MatchError(context.Canceled))
		release()
		expectOwnImages(client.Images(ctx, anyAge, first))
		Expect(sim.TotalCalls()).To(Equal(1))
	})

	It("gives a caller who gave up the answers that it has", func(ctx SpecContext) {
		client.Images(ctx, anyAge, first)
		gone, cancel := context.WithCancel(ctx)
		cancel()
		for range 20 {
			expectOwnImages(client.Images(gone, anyAge, first))
		}
	})

	It("asks each round for a name that is missing", func(ctx SpecContext) {
		for i := range 3 {
			Expect(client.Role(ctx, anyAge, fmt.Sprint("role-", i)).Expires).To(Equal(start.Add(time.Minute)))
		}
		sim.PutRole(awssim.Role{Name: "role-0"})
		clock.Step(time.Minute)
		Expect(valueOf(client.Role(ctx, anyAge, "role-0"))).NotTo(BeNil())
	})
})
