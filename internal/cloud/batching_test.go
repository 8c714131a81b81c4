package cloud_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/internal/cloud"
	"github.com/nodegate/nodegate/test/awssim"
)

var _ = Describe("batching", func() {
	DescribeTable("merges different selectors within EC2's limits",
		func(ctx SpecContext, count, calls int, selector func(n string) cloud.ImageSelector) {
			selectors := putImages(count)
			for i := range selectors {
				selectors[i] = selector(fmt.Sprint(i))
			}
			expectOwnImages(client.Images(ctx, anyAge, selectors...))
			Expect(sim.TotalCalls()).To(Equal(calls))
		},
		Entry("199 ids", 199, 1, func(n string) cloud.ImageSelector { return cloud.ImageSelector{ID: "ami-" + n} }),
		Entry("200 ids", 200, 2, func(n string) cloud.ImageSelector { return cloud.ImageSelector{ID: "ami-" + n} }),
		Entry("names", 500, 3, func(n string) cloud.ImageSelector { return cloud.ImageSelector{Name: "ima*-" + n} }),
		Entry("tag values", 500, 3, func(n string) cloud.ImageSelector { return cloud.ImageSelector{Tags: map[string]string{"n": n}} }),
		Entry("tag keys", 500, 3, func(n string) cloud.ImageSelector {
			return cloud.ImageSelector{Tags: map[string]string{"key-" + n: "yes"}}
		}),
		Entry("a name with a tag", 100, 2, func(n string) cloud.ImageSelector {
			return cloud.ImageSelector{Name: "image-" + n, Tags: map[string]string{"n": n}}
		}),
	)

	It("asks for ten parameters a call, public and private apart", func(ctx SpecContext) {
		names := []string{"/private"}
		for i := range 20 {
			names = append(names, fmt.Sprint("/aws/service/", i))
		}
		for _, name := range names {
			sim.PutParameter(awssim.Parameter{Name: name, Value: name})
		}
		for i, answer := range client.Parameters(ctx, anyAge, names...) {
			Expect(valueOf(answer).Value).To(Equal(names[i]))
		}
		Expect(sim.TotalCalls()).To(Equal(3))
		Expect(sim.Requests()).To(ContainElement(HaveField("Params", ConsistOf(Equal([]string{"/private"})))))
	})

	It("follows every page, empty ones too", func(ctx SpecContext) {
		putImages(25)
		sim.SetPaging(awssim.Paging{Size: 10, EmptyPages: true})
		Expect(idsOf(client.Images(ctx, anyAge, cloud.ImageSelector{Name: "image-*"})[0])).To(HaveLen(25))
		Expect(sim.TotalCalls()).To(Equal(6))
	})

	It("gives no partial list when a later page fails", func(ctx SpecContext) {
		putImages(25)
		sim.SetPaging(awssim.Paging{Size: 10})
		sim.Inject(awssim.Fault{Kind: awssim.Throttle, Mentioning: "next-"})
		answer := client.Images(ctx, anyAge, cloud.ImageSelector{Name: "image-*"})[0]
		Expect(cloud.KindOf(answer.Err)).To(Equal(cloud.Throttled))
		Expect(answer.Value).To(BeEmpty())
	})

	It("spends nothing on an unknown or malformed id in a batch", func(ctx SpecContext) {
		answers := client.Images(ctx, anyAge, append(putImages(5), cloud.ImageSelector{ID: "ami-gone"}, cloud.ImageSelector{ID: "no id"})...)
		expectOwnImages(answers[:5])
		Expect(answers[5:]).To(HaveEach(WithTransform(idsOf, BeEmpty())))
		Expect(sim.TotalCalls()).To(Equal(1))
	})

	It("finds the query that EC2 refuses, and keeps it apart until it mends", func(ctx SpecContext) {
		selectors := putImages(8)
		mend := sim.Inject(awssim.Fault{Kind: awssim.Denied, Mentioning: "ami-7"})
		round := func() error {
			sim.ResetCalls()
			clock.Step(cloud.DefaultRefresh)
			answers := client.Images(ctx, anyAge, selectors...)
			expectOwnImages(answers[:7])
			return answers[7].Err
		}
		Expect(cloud.KindOf(round())).To(Equal(cloud.Denied))
		Expect(cloud.KindOf(round())).To(Equal(cloud.Denied))
		Expect(sim.TotalCalls()).To(Equal(2))
		mend()
		Expect(round()).To(Succeed())
		Expect(round()).To(Succeed())
		Expect(sim.TotalCalls()).To(Equal(1))
	})

	It("does not split a batch when the whole call is denied", func(ctx SpecContext) {
		sim.Inject(awssim.Fault{Kind: awssim.Denied})
		Expect(client.Images(ctx, anyAge, putImages(100)...)).To(HaveEach(HaveField("Err", WithTransform(cloud.KindOf, Equal(cloud.Denied)))))
		Expect(sim.TotalCalls()).To(Equal(2))
	})

	It("lets no forbidden or malformed parameter spoil the others", func(ctx SpecContext) {
		sim.PutParameter(awssim.Parameter{Name: "/good", Value: "ami-0"})
		sim.Inject(awssim.Fault{Kind: awssim.Denied, Mentioning: "/forbidden"})
		answers := client.Parameters(ctx, anyAge, "/good", "/forbidden", "/bad name", "", "/absent")
		Expect(valueOf(answers[0]).Value).To(Equal("ami-0"))
		Expect(cloud.KindOf(answers[1].Err)).To(Equal(cloud.Denied))
		Expect(cloud.KindOf(answers[2].Err)).To(Equal(cloud.InvalidRequest))
		Expect(answers[3].Err).To(MatchError("ssm:GetParameters failed: the name is empty"))
		Expect(valueOf(answers[4])).To(BeNil())
	})

	It("refuses a selector that matches too much, and answers its batch-mates", func(ctx SpecContext) {
		for i := range cloud.MaxResults + 1 {
			sim.PutSubnet(awssim.Subnet{ID: fmt.Sprint("subnet-", i)})
		}
		answers := client.Subnets(ctx, anyAge, cloud.SubnetSelector{ID: "*"}, cloud.SubnetSelector{ID: "subnet-7"})
		Expect(answers[0].Err).To(MatchError("ec2:DescribeSubnets failed: the selector matches more than 10000 resources; narrow it"))
		Expect(valueOf(answers[1])).To(ConsistOf(HaveField("ID", "subnet-7")))
	})
})
