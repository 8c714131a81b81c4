package cloud_test

import (
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/internal/ami"
	"github.com/nodegate/nodegate/internal/cloud"
	"github.com/nodegate/nodegate/test/awssim"
)

var _ = Describe("lookups", func() {
	It("reads all of an image, even a deprecated one of another owner", func(ctx SpecContext) {
		created, deprecated := start.Add(-48*time.Hour), start.Add(-time.Hour)
		sim.PutImage(awssim.Image{
			ID: "ami-1", Name: "old", OwnerAlias: "amazon", Architecture: "arm64", Created: created, Deprecates: deprecated,
			Snapshots: []awssim.Snapshot{{DeviceName: "/dev/xvda", SizeGiB: 2}, {DeviceName: "/dev/xvdb", SizeGiB: 20}},
		})
		Expect(valueOf(client.Images(ctx, anyAge, cloud.ImageSelector{ID: "ami-1"})[0])).To(Equal([]ami.Image{{
			ID: "ami-1", Name: "old", OwnerID: awssim.AmazonAccountID, OwnerAlias: "amazon", Architecture: "arm64",
			CreatedAt: created, DeprecatesAt: deprecated,
			Snapshots: []ami.Snapshot{{Device: "/dev/xvda", SizeGiB: 2}, {Device: "/dev/xvdb", SizeGiB: 20}},
		}}))
	})

	DescribeTable("selects images as EC2 does",
		func(ctx SpecContext, selector cloud.ImageSelector, want ...string) {
			sim.PutImage(
				awssim.Image{ID: "ami-a", Name: "node-1", Tags: map[string]string{"team": "a", "gpu": ""}},
				awssim.Image{ID: "ami-b", Name: "node-12", OwnerAlias: "amazon", Tags: map[string]string{"team": "b"}},
				awssim.Image{ID: "ami-c", Name: "node-*", OwnerID: "999999999999"},
				awssim.Image{ID: "ami-d", Name: "node-2", State: "pending", Tags: map[string]string{"team": "a"}},
			)
			Expect(idsOf(client.Images(ctx, anyAge, selector)[0])).To(HaveExactElements(want))
		},
		Entry("* in a name, and only those available", cloud.ImageSelector{Name: "node-*"}, "ami-a", "ami-b", "ami-c"),
		Entry("? as one character or none", cloud.ImageSelector{Name: "node-1?"}, "ami-a", "ami-b"),
		Entry("an escaped *", cloud.ImageSelector{Name: `node-\*`}, "ami-c"),
		Entry("owners", cloud.ImageSelector{Name: "node-*", Owners: []string{"self", "amazon"}}, "ami-a", "ami-b"),
		Entry("any tag", cloud.ImageSelector{Tags: map[string]string{"*": "*"}}, "ami-a", "ami-b"),
		Entry("two tag keys, both needed", cloud.ImageSelector{Tags: map[string]string{"team": "*", "gpu": "*"}}, "ami-a"),
		Entry("an empty tag value", cloud.ImageSelector{Tags: map[string]string{"gpu": ""}}, "ami-a"),
		Entry("a name and a tag, both needed", cloud.ImageSelector{Name: "node-1", Tags: map[string]string{"team": "b"}}),
		Entry("case", cloud.ImageSelector{Name: "NODE-1"}),
	)

	DescribeTable("refuses without a call what EC2 would refuse",
		func(ctx SpecContext, selector cloud.ImageSelector, want string) {
			err := client.Images(ctx, anyAge, selector)[0].Err
			Expect(err).To(MatchError("ec2:DescribeImages failed: " + want))
			Expect(cloud.KindOf(err)).To(Equal(cloud.InvalidRequest))
			Expect(sim.TotalCalls()).To(BeZero())
		},
		Entry(nil, cloud.ImageSelector{Owners: []string{"amazon"}}, "the selector has no id, name or tags"),
		Entry(nil, cloud.ImageSelector{Tags: map[string]string{"": "a"}}, "the selector has an empty tag key"),
		Entry(nil, cloud.ImageSelector{Name: strings.Repeat("x", 256)}, "EC2 cannot search for text longer than 255 characters"),
	)

	It("reads the network, identities and cluster of an account", func(ctx SpecContext) {
		account := sim.SeedAccount("prod", "1.34")
		subnet, group := account.Subnets[1], account.SecurityGroups[1]
		subnets := client.Subnets(ctx, anyAge,
			cloud.SubnetSelector{ID: subnet.ID}, cloud.SubnetSelector{Tags: map[string]string{awssim.DiscoveryTag: "prod"}})
		Expect(valueOf(subnets[0])).To(Equal([]cloud.Subnet{
			{ID: subnet.ID, VPCID: awssim.VPCID, Zone: "us-west-2b", ZoneID: "usw2-az2", FreeAddresses: 3900},
		}))
		Expect(valueOf(subnets[1])).To(HaveLen(3))
		Expect(valueOf(client.SecurityGroups(ctx, anyAge, cloud.SecurityGroupSelector{Name: "prod-node"})[0])).
			To(Equal([]cloud.SecurityGroup{{ID: group.ID, Name: "prod-node", VPCID: awssim.VPCID}}))
		Expect(valueOf(client.Role(ctx, anyAge, "some/path/"+account.Role.Name))).
			To(Equal(&cloud.Role{Name: account.Role.Name, ARN: account.Role.ARN()}))
		Expect(valueOf(client.InstanceProfile(ctx, anyAge, account.InstanceProfile.Name))).To(Equal(&cloud.InstanceProfile{
			Name: account.InstanceProfile.Name, ARN: account.InstanceProfile.ARN(), Roles: []string{account.Role.Name},
		}))
		Expect(valueOf(client.Cluster(ctx, anyAge, "prod"))).
			To(Equal(&cloud.Cluster{Name: "prod", Version: "1.34", VPCID: awssim.VPCID, ServiceIPv4CIDR: "10.100.0.0/16"}))
	})

	It("lists the instance types by name, and keeps them for hours", func(ctx SpecContext) {
		sim.SeedInstanceTypes()
		sim.SetPaging(awssim.Paging{Size: 5})
		answer := client.InstanceTypes(ctx)
		Expect(valueOf(answer)).To(HaveLen(7))
		Expect(answer.Value[3:5]).To(Equal([]cloud.InstanceType{{
			Name: "g5g.xlarge", Architectures: []string{"arm64"}, VCPUs: 4, MemoryMiB: 8192, Hypervisor: "nitro", CPUManufacturer: "AWS",
			GPUs: 1, GPUName: "T4", GPUManufacturer: "NVIDIA",
		}, {
			Name: "inf2.xlarge", Architectures: []string{"x86_64"}, VCPUs: 4, MemoryMiB: 16384, Hypervisor: "nitro", CPUManufacturer: "Intel",
			Accelerators: 1,
		}}))
		Expect(answer.Expires).To(Equal(start.Add(6 * time.Hour)))
	})

	It("keeps a cluster for ten minutes, but its absence for one", func(ctx SpecContext) {
		sim.PutCluster(awssim.Cluster{Name: "prod", ServiceIPv6CIDR: "2001:db8::/64"})
		answer := client.Cluster(ctx, anyAge, "prod")
		Expect(valueOf(answer).ServiceIPv6CIDR).To(Equal("2001:db8::/64"))
		Expect(answer.Expires).To(Equal(start.Add(10 * time.Minute)))
		Expect(client.Cluster(ctx, anyAge, "none").Expires).To(Equal(start.Add(time.Minute)))
	})

	It("takes absence for an answer", func(ctx SpecContext) {
		Expect(valueOf(client.Images(ctx, anyAge, cloud.ImageSelector{ID: "ami-0"})[0])).To(BeEmpty())
		Expect(valueOf(client.Subnets(ctx, anyAge, cloud.SubnetSelector{ID: "subnet-0"})[0])).To(BeEmpty())
		Expect(valueOf(client.SecurityGroups(ctx, anyAge, cloud.SecurityGroupSelector{ID: "sg-0"})[0])).To(BeEmpty())
		Expect(valueOf(client.Parameters(ctx, anyAge, "/none")[0])).To(BeNil())
		Expect(valueOf(client.Role(ctx, anyAge, "none"))).To(BeNil())
		Expect(valueOf(client.InstanceProfile(ctx, anyAge, "none"))).To(BeNil())
		Expect(valueOf(client.Cluster(ctx, anyAge, "none"))).To(BeNil())
	})

	It("gives each spelling of a parameter its own value", func(ctx SpecContext) {
		shared := awssim.Parameter{Name: "/ami", Value: "theirs", OwnerID: "999999999999"}
		own := awssim.Parameter{Name: "/ami", Value: "second"}
		sim.PutParameter(awssim.Parameter{Name: "/ami", Value: "first", Labels: []string{"stable"}}, own, shared)
		var values []string
		for _, answer := range client.Parameters(ctx, anyAge, "/ami", "/ami:1", "/ami:stable", own.ARN(), shared.ARN(), " /ami:2 ") {
			values = append(values, valueOf(answer).Value)
		}
		Expect(values).To(Equal([]string{"second", "first", "first", "second", "theirs", "second"}))
	})

	It("never has a SecureString decrypted", func(ctx SpecContext) {
		sim.PutParameter(awssim.Parameter{Name: "/password", Value: "hunter2", Type: "SecureString"})
		Expect(valueOf(client.Parameters(ctx, anyAge, "/password")[0]).Value).NotTo(Equal("hunter2"))
	})
})
