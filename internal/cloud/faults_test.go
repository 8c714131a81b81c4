package cloud_test

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/nodegate/nodegate/internal/ami"
	"github.com/nodegate/nodegate/internal/cloud"
	"github.com/nodegate/nodegate/test/awssim"
)

// lookups makes each read-only call once, by its IAM name. config/iam/read-only.json is held to it.
var lookups = map[string]func(context.Context) error{
	"ec2:DescribeImages": func(ctx context.Context) error {
		return client.Images(ctx, anyAge, cloud.ImageSelector{ID: "ami-0"})[0].Err
	},
	"ec2:DescribeSubnets": func(ctx context.Context) error {
		return client.Subnets(ctx, anyAge, cloud.SubnetSelector{ID: "subnet-0"})[0].Err
	},
	"ec2:DescribeSecurityGroups": func(ctx context.Context) error {
		return client.SecurityGroups(ctx, anyAge, cloud.SecurityGroupSelector{ID: "sg-0"})[0].Err
	},
	"ec2:DescribeSecurityGroupVpcAssociations": func(ctx context.Context) error {
		return client.Associations(ctx, anyAge, "sg-0")[0].Err
	},
	"ssm:GetParameters":      func(ctx context.Context) error { return client.Parameters(ctx, anyAge, "/ami")[0].Err },
	"iam:GetRole":            func(ctx context.Context) error { return client.Role(ctx, anyAge, "node").Err },
	"iam:GetInstanceProfile": func(ctx context.Context) error { return client.InstanceProfile(ctx, anyAge, "node").Err },
	"kms:DescribeKey":        func(ctx context.Context) error { return client.Key(ctx, anyAge, "alias/nodes").Err },
	"eks:DescribeCluster":    func(ctx context.Context) error { return client.Cluster(ctx, anyAge, "prod").Err },
	"autoscaling:DescribeAutoScalingGroups": func(ctx context.Context) error {
		_, err := client.GroupsNamed(ctx, []string{"workers"})
		return err
	},
	"autoscaling:DescribeScalingActivities": func(ctx context.Context) error {
		_, err := client.GroupLaunches(ctx, "workers")
		return err
	},
}

var _ = Describe("faults", func() {
	images := lookups["ec2:DescribeImages"]

	DescribeTable("reads every service's words for a fault",
		func(ctx SpecContext, fault awssim.FaultKind, want cloud.Kind, verb string, attempts int) {
			sim.Inject(awssim.Fault{Kind: fault})
			for action, lookup := range lookups {
				sim.ResetCalls()
				err := lookup(ctx)
				Expect(cloud.KindOf(err)).To(Equal(want), action)
				Expect(err).To(MatchError(HavePrefix(action + " " + verb + " (")))
				Expect(err.Error()).NotTo(Or(ContainSubstring(awssim.RequestID), ContainSubstring(awssim.EncodedDenial)))
				Expect(sim.TotalCalls()).To(Equal(attempts), action)
			}
		},
		Entry("throttling", awssim.Throttle, cloud.Throttled, "was throttled", 3),
		Entry("a server error", awssim.ServerError, cloud.Other, "failed", 3),
		Entry("a denial", awssim.Denied, cloud.Denied, "was denied", 1),
		Entry("bad credentials", awssim.BadCredentials, cloud.NoCredentials, "failed", 1),
	)

	DescribeTable("blames the query only for an HTTP 400 that is about it",
		func(ctx SpecContext, code string, want cloud.Kind) {
			sim.Inject(awssim.Fault{Kind: awssim.Invalid, Code: code})
			Expect(cloud.KindOf(images(ctx))).To(Equal(want))
		},
		Entry(nil, "InvalidUserID.Malformed", cloud.InvalidRequest),
		Entry(nil, "InvalidPaginationToken", cloud.Other),
		Entry(nil, "InvalidNextToken", cloud.Other),
		Entry(nil, "InvalidAction", cloud.Other),
		Entry(nil, "PendingVerification", cloud.Denied),
		Entry(nil, "Blocked", cloud.Denied),
		Entry(nil, "OptInRequired", cloud.Denied),
	)

	It("rides out brief throttling, and counts each attempt", func(ctx SpecContext) {
		sim.Inject(awssim.Fault{Kind: awssim.Throttle, Times: 2})
		Expect(images(ctx)).To(Succeed())
		scrape := httptest.NewRecorder()
		promhttp.HandlerFor(registry, promhttp.HandlerOpts{}).ServeHTTP(scrape, httptest.NewRequest(http.MethodGet, "/", nil))
		Expect(scrape.Body.String()).To(HaveSuffix(`
nodegate_aws_calls_total{action="DescribeImages",outcome="Success",service="ec2"} 1
nodegate_aws_calls_total{action="DescribeImages",outcome="Throttled",service="ec2"} 2
`))
	})

	It("does not split a throttled batch", func(ctx SpecContext) {
		sim.Inject(awssim.Fault{Kind: awssim.Throttle})
		Expect(client.Images(ctx, anyAge, putImages(50)...)).
			To(HaveEach(HaveField("Err", MatchError("ec2:DescribeImages was throttled (RequestLimitExceeded)"))))
		Expect(sim.TotalCalls()).To(Equal(3))
	})

	It("keeps a denial to one stable, printable line", func(ctx SpecContext) {
		sim.Inject(awssim.Fault{Kind: awssim.Denied, Message: "User: arn:aws:sts::1:assumed-role/nodegate/17461 is\n\u202enot authorized" +
			", request id: 12-ab. Encoded authorization failure message: abc"})
		Expect(images(ctx)).To(MatchError(
			"ec2:DescribeImages was denied (UnauthorizedOperation): User: arn:aws:sts::1:assumed-role/nodegate is not authorized"))
	})

	It("gives up on a call that hangs", func(ctx SpecContext) {
		client = cloud.New(cloud.Options{Clock: clock, Timeout: 200 * time.Millisecond})
		sim.Inject(awssim.Fault{Kind: awssim.Hang})
		// On a busy machine the time can run out before the call is sent.
		Eventually(func() error {
			clock.Step(cloud.DefaultRefresh)
			return images(ctx)
		}).Should(MatchError("ec2:DescribeImages failed: no answer came in time"))
	})

	It("answers other queries while one hangs", func(ctx SpecContext) {
		selectors := putImages(2)
		sim.Inject(awssim.Fault{Kind: awssim.Hang, Mentioning: "ami-1"})
		go client.Images(ctx, anyAge, selectors[1])
		Eventually(sim.TotalCalls).Should(Equal(1))
		expectOwnImages(client.Images(ctx, anyAge, selectors[0]))
	})

	It("frees a query from a batch-mate that hangs", func(ctx SpecContext) {
		client = cloud.New(cloud.Options{Clock: clock, Timeout: time.Second})
		selectors := putImages(2)
		sim.Inject(awssim.Fault{Kind: awssim.Hang, Mentioning: "ami-1"})
		Eventually(func() []cloud.Answer[[]ami.Image] {
			clock.Step(cloud.DefaultRefresh)
			return client.Images(ctx, anyAge, selectors...)
		}).Should(HaveExactElements(
			HaveField("Value", ConsistOf(HaveField("ID", "ami-0"))),
			HaveField("Err", MatchError("ec2:DescribeImages failed: no answer came in time")),
		))
	})

	It("says when nothing listens at the endpoint", func(ctx SpecContext) {
		// A client's port takes no connection and, unlike a closed server's, cannot go to another process.
		held, err := net.Dial("tcp", strings.TrimPrefix(sim.URL(), "http://"))
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(held.Close)
		for _, entry := range awssim.EnvFor("http://" + held.LocalAddr().String()) {
			name, value, _ := strings.Cut(entry, "=")
			GinkgoT().Setenv(name, value)
		}
		client = cloud.New(cloud.Options{})
		Expect(images(ctx)).To(MatchError("ec2:DescribeImages failed: the endpoint refused the connection"))
	})

	DescribeTable("says what the configuration lacks, and calls nobody",
		func(ctx SpecContext, variable, value, want string) {
			GinkgoT().Setenv(variable, value)
			client = cloud.New(cloud.Options{})
			for action, lookup := range lookups {
				err := lookup(ctx)
				Expect(err).To(MatchError(HavePrefix(action + " failed: " + want)))
				Expect(cloud.KindOf(err)).To(Equal(cloud.NoCredentials))
			}
			Expect(sim.TotalCalls()).To(BeZero())
		},
		Entry("credentials", "AWS_ACCESS_KEY_ID", "", "no AWS credentials were found; use EKS Pod Identity, IRSA or the AWS_* variables"),
		Entry("a region", "AWS_REGION", "", "no AWS region is set; set AWS_REGION"),
		Entry("a profile", "AWS_PROFILE", "absent", "the AWS configuration cannot be loaded: "),
	)
})
