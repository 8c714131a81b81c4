package operations

import (
	"bytes"
	"os"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = DescribeTable("the binary holds only the AWS operations that nodegate calls",
	func(called, uncalled string) {
		program, err := os.ReadFile(binary)
		Expect(err).NotTo(HaveOccurred())
		Expect(bytes.Count(program, []byte(called))).To(BeNumerically(">", 0))
		Expect(bytes.Count(program, []byte(uncalled))).To(BeZero(), "a struct or an interface holds the SDK's client; see cloud.operation")
	},
	Entry("EC2", "ec2.(*Client).DescribeImages", "ec2.(*Client).TerminateInstances"),
	Entry("Auto Scaling", "autoscaling.(*Client).DescribeAutoScalingGroups", "autoscaling.(*Client).SetDesiredCapacity"),
	Entry("IAM", "iam.(*Client).GetRole", "iam.(*Client).DeleteRole"),
	Entry("SSM", "ssm.(*Client).GetParameters", "ssm.(*Client).PutParameter"),
)
