//go:build moto

package moto_test

import (
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	ssmtypes "github.com/aws/aws-sdk-go-v2/service/ssm/types"
)

// The images of testdata/amis.json.
const (
	oldAMD64 = "ami-00000000000000001"
	newAMD64 = "ami-00000000000000002"
	arm64    = "ami-00000000000000003"
)

// account holds the ids that moto chose.
type account struct {
	subnets                 []string
	group, otherVPCsGroup   string
	enabledKey, disabledKey string
	launchRoleARN           string
}

func seedAccount() account {
	var a account
	a.seedNetwork()

	identities := iam.NewFromConfig(awsConfig)
	createRole := func(name string) string {
		return *must(identities.CreateRole(ctx, &iam.CreateRoleInput{RoleName: &name, AssumeRolePolicyDocument: new("{}")})).Role.Arn
	}
	a.launchRoleARN = createRole("launcher")
	nodeRole := createRole("node")
	must(identities.CreateInstanceProfile(ctx, &iam.CreateInstanceProfileInput{InstanceProfileName: new("node")}))
	must(identities.AddRoleToInstanceProfile(ctx, &iam.AddRoleToInstanceProfileInput{InstanceProfileName: new("node"), RoleName: new("node")}))

	must(eks.NewFromConfig(awsConfig).CreateCluster(ctx, &eks.CreateClusterInput{
		Name: new(clusterName), RoleArn: &nodeRole, ResourcesVpcConfig: &ekstypes.VpcConfigRequest{SubnetIds: a.subnets},
	}))
	must(ssm.NewFromConfig(awsConfig).PutParameter(ctx, &ssm.PutParameterInput{
		Name: new("/nodes/ami"), Value: new(oldAMD64), Type: ssmtypes.ParameterTypeString,
	}))

	keys := kms.NewFromConfig(awsConfig)
	a.enabledKey = *must(keys.CreateKey(ctx, &kms.CreateKeyInput{})).KeyMetadata.Arn
	a.disabledKey = *must(keys.CreateKey(ctx, &kms.CreateKeyInput{})).KeyMetadata.KeyId
	must(keys.DisableKey(ctx, &kms.DisableKeyInput{KeyId: &a.disabledKey}))
	return a
}

func (a *account) seedNetwork() {
	api := ec2.NewFromConfig(awsConfig)
	createVPC := func() *string {
		return must(api.CreateVpc(ctx, &ec2.CreateVpcInput{CidrBlock: new("10.0.0.0/16")})).Vpc.VpcId
	}
	createGroup := func(name string, vpc *string) string {
		return *must(api.CreateSecurityGroup(ctx, &ec2.CreateSecurityGroupInput{GroupName: &name, Description: &name, VpcId: vpc})).GroupId
	}
	vpc := createVPC()
	for zone, cidr := range map[string]string{"a": "10.0.0.0/20", "b": "10.0.16.0/20"} {
		subnet := must(api.CreateSubnet(ctx, &ec2.CreateSubnetInput{VpcId: vpc, CidrBlock: &cidr, AvailabilityZone: new(awsConfig.Region + zone)}))
		a.subnets = append(a.subnets, *subnet.Subnet.SubnetId)
	}
	a.group, a.otherVPCsGroup = createGroup("nodes", vpc), createGroup("elsewhere", createVPC())
	must(api.CreateTags(ctx, &ec2.CreateTagsInput{
		Resources: append([]string{a.group}, a.subnets...), Tags: []ec2types.Tag{{Key: new("cluster"), Value: new(clusterName)}},
	}))
}
