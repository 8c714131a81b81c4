package cloud_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/internal/cloud"
	"github.com/nodegate/nodegate/test/awssim"
)

var _ = Describe("KMS keys", func() {
	It("finds a key by id, ARN and alias", func(ctx SpecContext) {
		key := awssim.Key{ID: "1234", Aliases: []string{"alias/nodes"}}
		sim.PutKey(key)
		for _, name := range []string{"1234", key.ARN(), "alias/nodes"} {
			Expect(valueOf(client.Key(ctx, anyAge, name))).To(Equal(&cloud.Key{ARN: key.ARN(), State: "Enabled", Enabled: true, Symmetric: true}))
		}
		Expect(valueOf(client.Key(ctx, anyAge, "alias/none"))).To(BeNil())
	})

	It("tells a key that EBS cannot use", func(ctx SpecContext) {
		key := awssim.Key{ID: "1234", State: "PendingDeletion", Spec: "RSA_2048"}
		sim.PutKey(key)
		Expect(valueOf(client.Key(ctx, anyAge, "1234"))).To(Equal(&cloud.Key{ARN: key.ARN(), State: "PendingDeletion"}))
	})

	It("never asks for an alias of AWS's, which would create its key", func(ctx SpecContext) {
		Expect(valueOf(client.Key(ctx, anyAge, "alias/aws/ebs"))).To(Equal(&cloud.Key{State: "Enabled", Enabled: true, Symmetric: true}))
		Expect(client.Key(ctx, anyAge, "arn:aws:kms:us-west-2:111122223333:alias/aws/s3").Err).
			To(MatchError("kms:DescribeKey failed: of the keys that AWS manages, only alias/aws/ebs serves EBS"))
		Expect(sim.TotalCalls()).To(BeZero())
	})
})
