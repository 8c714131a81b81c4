package nodeclass_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/test/awssim"
)

var _ = It("lists a hundred subnets and security groups, and counts the rest", func() {
	w := newWorld()
	discovery := map[string]string{awssim.DiscoveryTag: "prod"}
	for i := range 100 {
		w.PutSubnet(awssim.Subnet{ID: fmt.Sprint("subnet-", i), Tags: discovery})
		w.PutSecurityGroup(awssim.SecurityGroup{ID: fmt.Sprint("sg-", i), Name: fmt.Sprint("group-", i), Tags: discovery})
	}
	Expect(w.status()).To(And(
		HaveField("Subnets", HaveLen(100)), HaveField("SubnetsOmitted", BeEquivalentTo(len(w.Subnets))),
		HaveField("SecurityGroups", HaveLen(100)), HaveField("SecurityGroupsOmitted", BeEquivalentTo(len(w.SecurityGroups)))))
})
