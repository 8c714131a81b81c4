package cloud_test

import (
	"context"
	"maps"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/ami"
	"github.com/nodegate/nodegate/internal/cloud"
	"github.com/nodegate/nodegate/test/awssim"
)

const unlimited = 1000

var (
	dryRuns    = []string{"CreateLaunchTemplate", "CreateFleet", "RunInstances"}
	launchRole = awssim.Role{Name: "launcher"}
	allowed    = cloud.LaunchVerdict{Result: cloud.LaunchAllowed}
)

// seedLaunch makes all that the launch which it returns needs.
func seedLaunch() cloud.Launch {
	class := map[string]string{"class": "default"}
	sim.PutRole(launchRole)
	sim.PutInstanceProfile(awssim.InstanceProfile{Name: "node"})
	sim.PutLaunchTemplate(awssim.LaunchTemplate{Name: "ours", Tags: class}, awssim.LaunchTemplate{Name: "theirs"})
	return cloud.Launch{
		Spec:         &v1alpha1.NodeClassSpec{UserData: new("hunter2")},
		Image:        ami.Image{ID: "ami-1", Snapshots: []ami.Snapshot{{Device: "/dev/xvda", SizeGiB: 2}, {Device: "/dev/xvdb", SizeGiB: 50}}},
		InstanceType: "m5.large", InstanceProfile: "node",
		SubnetIDs: []string{"subnet-a", "subnet-b"}, SecurityGroupIDs: []string{"sg-1"},
		Tags: map[string]string{"team": "a"}, TemplateTags: class,
	}
}

func actionsCalled(actions ...string) []string {
	var called []string
	for _, request := range sim.Requests(actions...) {
		called = append(called, request.Action)
	}
	return called
}

var _ = Describe("the launch check", func() {
	var launch cloud.Launch
	BeforeEach(func() {
		client, launch = cloud.New(cloud.Options{LaunchRate: unlimited}), seedLaunch()
	})
	expectVerdict := func(ctx context.Context, result cloud.LaunchResult, cause string) {
		GinkgoHelper()
		Expect(client.CheckLaunch(ctx, launch)).To(And(HaveField("Result", result), HaveField("Cause", MatchError(HavePrefix(cause)))))
	}

	It("passes on three dry runs", func(ctx SpecContext) {
		Expect(client.CheckLaunch(ctx, launch)).To(Equal(allowed))
		Expect(actionsCalled(dryRuns...)).To(Equal(dryRuns))
		Expect(sim.Requests(dryRuns...)).To(HaveEach(HaveField("Params", HaveKeyWithValue("DryRun", []string{"true"}))))
	})

	DescribeTable("stops at the first denial",
		func(ctx SpecContext, action string, calls int) {
			sim.Inject(awssim.Fault{Kind: awssim.Denied, Action: action})
			expectVerdict(ctx, cloud.LaunchDenied, "ec2:"+action+" was denied (UnauthorizedOperation): You are not authorized")
			Expect(sim.Requests(dryRuns...)).To(HaveLen(calls))
		},
		Entry("V10", "CreateLaunchTemplate", 1),
		Entry("V8", "CreateFleet", 2),
		Entry("V9", "RunInstances", 3),
	)

	Context("in several subnets", func() {
		deny := func(subnet string) {
			sim.Inject(awssim.Fault{Kind: awssim.Denied, Action: "RunInstances", Mentioning: subnet})
		}

		It("V9 lets a denial stand though another subnet would pass", func(ctx SpecContext) {
			deny("subnet-a")
			Expect(client.CheckLaunch(ctx, launch)).To(And(HaveField("Result", cloud.LaunchDenied), HaveField("Subnet", "subnet-a")))
		})

		It("moves on from an answer that proves nothing", func(ctx SpecContext) {
			sim.Inject(awssim.Fault{Kind: awssim.Invalid, Action: "RunInstances", Mentioning: "subnet-a"})
			Expect(client.CheckLaunch(ctx, launch)).To(Equal(allowed))
			deny("subnet-b")
			Expect(client.CheckLaunch(ctx, launch)).To(And(HaveField("Result", cloud.LaunchDenied), HaveField("Subnet", "subnet-b")))
		})

		It("gives up after six", func(ctx SpecContext) {
			launch.SubnetIDs = slices.Repeat(launch.SubnetIDs, 20)
			sim.Inject(awssim.Fault{Kind: awssim.Invalid, Action: "RunInstances"})
			expectVerdict(ctx, cloud.LaunchInconclusive, "ec2:RunInstances failed (InvalidParameterValue)")
			Expect(sim.Calls("RunInstances")).To(Equal(6))
		})
	})

	DescribeTableSubtree("with an invented template", func(hideTemplate func()) {
		BeforeEach(hideTemplate)

		It("passes", func(ctx SpecContext) {
			Expect(client.CheckLaunch(ctx, launch)).To(Equal(allowed))
		})

		It("draws nothing from CreateFleet's denial, but does from a later one", func(ctx SpecContext) {
			sim.Inject(awssim.Fault{Kind: awssim.Denied, Action: "CreateFleet"})
			expectVerdict(ctx, cloud.LaunchInconclusive, "ec2:CreateFleet was denied (UnauthorizedOperation): this proves nothing")
			sim.Inject(awssim.Fault{Kind: awssim.Denied, Action: "RunInstances"})
			expectVerdict(ctx, cloud.LaunchDenied, "ec2:RunInstances was denied")
		})
	},
		Entry("as the class has none", func() { launch.TemplateTags = map[string]string{"class": "new"} }),
		Entry("as none may be listed", func() { sim.Inject(awssim.Fault{Kind: awssim.Denied, Action: "DescribeLaunchTemplates"}) }),
	)

	It("draws nothing from a request that EC2 finds invalid", func(ctx SpecContext) {
		launch.Image.ID = ""
		expectVerdict(ctx, cloud.LaunchInconclusive, "ec2:CreateLaunchTemplate failed (MissingParameter)")
	})

	It("tells a missing instance profile from a denial", func(ctx SpecContext) {
		sim.RemoveInstanceProfile("node")
		expectVerdict(ctx, cloud.LaunchProfileNotFound, "ec2:RunInstances failed (InvalidParameterValue): Value (node)")
	})

	DescribeTable("gives no verdict, and does not retry",
		func(ctx SpecContext, fault awssim.FaultKind, action, want string) {
			sim.Inject(awssim.Fault{Kind: fault, Action: action})
			Expect(client.CheckLaunch(ctx, launch)).Error().To(MatchError(want))
			Expect(sim.Calls(action)).To(Equal(1))
		},
		Entry(nil, awssim.Throttle, "RunInstances", "ec2:RunInstances was throttled (RequestLimitExceeded)"),
		Entry(nil, awssim.ServerError, "CreateFleet", "ec2:CreateFleet failed (InternalError)"),
		Entry(nil, awssim.BadCredentials, "CreateLaunchTemplate", "ec2:CreateLaunchTemplate failed (AuthFailure): AWS rejected the credentials"),
	)

	It("stops for good at an endpoint that ignores DryRun", func(ctx SpecContext) {
		sim.Inject(awssim.Fault{Kind: awssim.IgnoreDryRun, Times: 1})
		for range 2 {
			expectVerdict(ctx, cloud.LaunchDryRunIgnored, "ec2:CreateLaunchTemplate failed: the endpoint ignored DryRun")
		}
		Expect(sim.TotalCalls()).To(Equal(1))
	})

	It("keeps to its rate limit", func(ctx SpecContext) {
		client = cloud.New(cloud.Options{LaunchRate: 1 / time.Hour.Seconds()})
		for range 2 {
			Expect(client.CheckLaunch(ctx, launch)).To(Equal(allowed))
		}
		Expect(client.CheckLaunch(ctx, launch)).Error().To(MatchError(
			"ec2:CreateLaunchTemplate was throttled: too many calls are waiting at nodegate's own rate limit"))
		Expect(sim.Requests(dryRuns...)).To(HaveLen(6))
	})

	Context("with a launch role", func() {
		BeforeEach(func() { client = cloud.New(cloud.Options{LaunchRate: unlimited, LaunchRoleARN: launchRole.ARN()}) })

		It("assumes the role once, for the launch check's calls only", func(ctx SpecContext) {
			Expect(client.CheckLaunch(ctx, launch)).To(Equal(allowed))
			Expect(client.InstanceTypes(ctx).Err).To(Succeed())
			Expect(client.Images(ctx, anyAge, cloud.ImageSelector{ID: "ami-1"})[0].Err).To(Succeed())
			asRole := map[string]bool{}
			for _, request := range sim.Requests() {
				if request.AccessKeyID == launchRole.AccessKeyID() {
					asRole[request.Action] = true
				}
			}
			Expect(slices.Collect(maps.Keys(asRole))).To(ConsistOf(append([]string{"DescribeInstanceTypes", "DescribeLaunchTemplates"}, dryRuns...)))
			Expect(sim.Calls("AssumeRole")).To(Equal(1))
		})

		It("does not take a role that it cannot assume for a denied launch", func(ctx SpecContext) {
			sim.RemoveRole(launchRole.Name)
			expectVerdict(ctx, cloud.LaunchInconclusive, "sts:AssumeRole was denied (AccessDenied)")
			Expect(actionsCalled()).To(Equal([]string{"AssumeRole"}))
		})
	})
})
