package cloud_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/internal/cloud"
	"github.com/nodegate/nodegate/test/awssim"
)

var _ = Describe("the probe of permissions", func() {
	It("passes in an empty account, having tried all of the read-only policy but keys", func(ctx SpecContext) {
		Expect(client.Probe(ctx)).To(HaveEach(HaveField("Err", Succeed())))
		Expect(append(used(false), "kms:DescribeKey")).To(ConsistOf(granted("read-only.json")))
	})

	It("gives denials that can be found again in a message", func(ctx SpecContext) {
		sim.Inject(awssim.Fault{Kind: awssim.Denied})
		for _, permission := range client.Probe(ctx) {
			Expect(cloud.DeniedIn("Not checked: " + permission.Err.Error())).To(ConsistOf(permission.Action))
		}
	})

	It("names the policy that grants each action", func() {
		for _, action := range cloud.PermittedActions() {
			Expect(granted(cloud.PolicyFor(action))).To(ContainElement(action))
		}
	})
})
