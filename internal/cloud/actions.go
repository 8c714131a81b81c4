package cloud

import "golang.org/x/time/rate"

// The dry runs of the launch check, by their IAM names.
const (
	CreateLaunchTemplate = "ec2:CreateLaunchTemplate"
	CreateFleet          = "ec2:CreateFleet"
	RunInstances         = "ec2:RunInstances"
)

// The other calls that the package makes.
const (
	describeImages          = "ec2:DescribeImages"
	describeSubnets         = "ec2:DescribeSubnets"
	describeSecurityGroups  = "ec2:DescribeSecurityGroups"
	describeAssociations    = "ec2:DescribeSecurityGroupVpcAssociations"
	describeInstanceTypes   = "ec2:DescribeInstanceTypes"
	describeLaunchTemplates = "ec2:DescribeLaunchTemplates"
	getParameters           = "ssm:GetParameters"
	getRole                 = "iam:GetRole"
	getInstanceProfile      = "iam:GetInstanceProfile"
	describeCluster         = "eks:DescribeCluster"
	describeKey             = "kms:DescribeKey"
	assumeRole              = "sts:AssumeRole"

	describeAutoScalingGroups = "autoscaling:DescribeAutoScalingGroups"
	describeScalingActivities = "autoscaling:DescribeScalingActivities"
)

// dryRunBurst leaves real launches most of the five that an account's RunInstances bucket holds.
const dryRunBurst = 2

// newBuckets lists every permitted call with its rate limit. Real launches draw on the
// same account, where EC2 refills each Describe call at 20 a second and SSM at 40.
// A test holds the policies in config/iam to this list.
func newBuckets(launchRate float64) map[string]*rate.Limiter {
	identity := rate.NewLimiter(10, 20)
	return map[string]*rate.Limiter{
		describeImages:          rate.NewLimiter(5, 40),
		describeSubnets:         rate.NewLimiter(5, 40),
		describeSecurityGroups:  rate.NewLimiter(5, 40),
		describeAssociations:    rate.NewLimiter(5, 40),
		describeInstanceTypes:   rate.NewLimiter(5, 40),
		describeLaunchTemplates: rate.NewLimiter(5, 40),
		getParameters:           rate.NewLimiter(10, 30),
		getRole:                 identity,
		getInstanceProfile:      identity,
		describeCluster:         rate.NewLimiter(2, 10),
		describeKey:             rate.NewLimiter(10, 20),
		assumeRole:              rate.NewLimiter(2, 10),
		CreateLaunchTemplate:    rate.NewLimiter(rate.Limit(launchRate), dryRunBurst),
		CreateFleet:             rate.NewLimiter(rate.Limit(launchRate), dryRunBurst),
		RunInstances:            rate.NewLimiter(rate.Limit(launchRate), dryRunBurst),

		describeAutoScalingGroups: rate.NewLimiter(2, 20),
		describeScalingActivities: rate.NewLimiter(2, 20),
	}
}
