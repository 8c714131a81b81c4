package cloud_test

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/cloud"
	"github.com/nodegate/nodegate/test/awssim"
)

var _ = Describe("the requests of a launch check", func() {
	var launch cloud.Launch
	BeforeEach(func() { launch = seedLaunch() })
	// sent runs a check, and returns each dry run's parameters as name=value.
	sent := func(ctx context.Context) map[string][]string {
		Expect(client.CheckLaunch(ctx, launch)).To(Equal(allowed))
		params := map[string][]string{}
		for _, request := range sim.Requests(dryRuns...) {
			for name, values := range request.Params {
				params[request.Action] = append(params[request.Action], name+"="+values[0])
			}
		}
		return params
	}

	It("carry what policies test, and no user data", func(ctx SpecContext) {
		params := sent(ctx)
		Expect(params["RunInstances"]).To(ContainElements(
			"ImageId=ami-1", "InstanceType=m5.large", "IamInstanceProfile.Name=node",
			"NetworkInterface.1.SubnetId=subnet-a", "NetworkInterface.1.SecurityGroupId.1=sg-1",
			"MetadataOptions.HttpTokens=required", "MetadataOptions.HttpPutResponseHopLimit=1",
			"BlockDeviceMapping.1.Ebs.Encrypted=true", "BlockDeviceMapping.1.Ebs.VolumeType=gp3",
			"BlockDeviceMapping.1.Ebs.VolumeSize=20", "BlockDeviceMapping.2.Ebs.VolumeSize=50",
			"TagSpecification.1.ResourceType=instance", "TagSpecification.2.ResourceType=volume",
			"TagSpecification.3.ResourceType=network-interface", "TagSpecification.3.Tag.1.Key=team",
		))
		Expect(params["CreateLaunchTemplate"]).To(ContainElements(
			"LaunchTemplateData.ImageId=ami-1", "LaunchTemplateData.SecurityGroupId.1=sg-1", "LaunchTemplateData.IamInstanceProfile.Name=node",
			"LaunchTemplateData.MetadataOptions.HttpTokens=required", "LaunchTemplateData.BlockDeviceMapping.1.Ebs.Encrypted=true",
			"TagSpecification.1.ResourceType=launch-template", "TagSpecification.1.Tag.1.Value=a",
		))
		Expect(params["CreateFleet"]).To(ContainElements(
			"Type=instant", "LaunchTemplateConfigs.1.LaunchTemplateSpecification.LaunchTemplateId="+awssim.ID("lt", "ours"),
			"LaunchTemplateConfigs.1.Overrides.2.SubnetId=subnet-b", "TagSpecification.3.ResourceType=fleet",
		))
		Expect(params).To(HaveEach(Not(ContainElement(ContainSubstring("UserData")))))
	})

	It("leave out an iops or throughput of 0, which EC2 would refuse", func(ctx SpecContext) {
		launch.Spec.BlockDeviceMappings = []v1alpha1.BlockDeviceMapping{{DeviceName: new("/dev/xvda"), EBS: &v1alpha1.BlockDevice{
			VolumeSize: new("20Gi"), VolumeType: new("gp2"), IOPS: new(int64(0)), Throughput: new(int64(0)),
		}}}
		Expect(sent(ctx)).To(HaveEach(Not(ContainElement(MatchRegexp(`\.(Iops|Throughput)=`)))))
	})

	It("follow the spec", func(ctx SpecContext) {
		launch.Dedicated, launch.InstanceProfile = true, ""
		launch.Spec = &v1alpha1.NodeClassSpec{
			AssociatePublicIPAddress: new(false),
			MetadataOptions:          &v1alpha1.MetadataOptions{HTTPTokens: new("optional"), HTTPPutResponseHopLimit: new(int64(2))},
			BlockDeviceMappings: []v1alpha1.BlockDeviceMapping{{DeviceName: new("/dev/xvdb"), EBS: &v1alpha1.BlockDevice{
				VolumeSize: new("100G"), VolumeType: new("io2"), IOPS: new(int64(1 << 40)), KMSKeyID: new("alias/nodes"),
			}}},
		}
		params := sent(ctx)["RunInstances"]
		Expect(params).To(ContainElements(
			"Placement.Tenancy=dedicated", "NetworkInterface.1.AssociatePublicIpAddress=false",
			"MetadataOptions.HttpTokens=optional", "MetadataOptions.HttpPutResponseHopLimit=2",
			"BlockDeviceMapping.1.DeviceName=/dev/xvdb", "BlockDeviceMapping.1.Ebs.VolumeSize=94", "BlockDeviceMapping.1.Ebs.VolumeType=io2",
			"BlockDeviceMapping.1.Ebs.Iops=2147483647", "BlockDeviceMapping.1.Ebs.KmsKeyId=alias/nodes",
		))
		Expect(params).NotTo(ContainElement(Or(HavePrefix("IamInstanceProfile"), HavePrefix("BlockDeviceMapping.2"))))
	})
})
