package cloud

import (
	"context"
	"strings"
	"sync/atomic"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"golang.org/x/sync/semaphore"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/ami"
)

const (
	// Checks queue before their first call, so that none times out half done at the rate limit.
	concurrentLaunchChecks = 4
	// A request that no subnet takes must not hold its turn, at the rate limit, for each of hundreds.
	maxSubnetsTried = 6
	// inventedTemplate stands in when the account has none, since CreateFleet must name one.
	inventedTemplate = "lt-00000000000000000"
)

// Launch is one instance that a node class would start. User data is never sent.
type Launch struct {
	// Spec gives the volumes, metadata options, monitoring and public address.
	Spec         *v1alpha1.NodeClassSpec
	Image        ami.Image
	InstanceType string
	// InstanceProfile is left out if it is empty.
	InstanceProfile             string
	SubnetIDs, SecurityGroupIDs []string
	// Tags go on everything that the launch would make.
	Tags map[string]string
	// TemplateTags find an existing launch template for CreateFleet to name.
	TemplateTags map[string]string
	Dedicated    bool
}

// LaunchResult is how a launch check ended.
type LaunchResult string

const (
	// LaunchAllowed means that every dry run passed.
	LaunchAllowed LaunchResult = "Allowed"
	// LaunchDenied means that the identity may not make the Cause's action.
	LaunchDenied LaunchResult = "Denied"
	// LaunchInconclusive means that AWS refused something that a real launch may not share.
	LaunchInconclusive LaunchResult = "Inconclusive"
	// LaunchProfileNotFound means that EC2 does not see the instance profile, which may only be too new.
	LaunchProfileNotFound LaunchResult = "ProfileNotFound"
	// LaunchDryRunIgnored means that the endpoint carried a dry run out. The Client makes no more.
	LaunchDryRunIgnored LaunchResult = "DryRunIgnored"
)

// LaunchVerdict is what the dry runs showed.
type LaunchVerdict struct {
	Result LaunchResult
	// Cause is nil for LaunchAllowed.
	Cause *Error
	// Subnet is where RunInstances was denied, if it was.
	Subnet string
}

// CheckLaunch dry-runs CreateLaunchTemplate, CreateFleet and RunInstances, up to the first
// denial. It waits its turn and caches nothing. An error means that there is no verdict yet.
func (c *Client) CheckLaunch(ctx context.Context, launch Launch) (LaunchVerdict, error) {
	if len(launch.SubnetIDs) == 0 {
		return LaunchVerdict{}, &Error{Kind: InvalidRequest, Action: RunInstances, Detail: "the launch has no subnet"}
	}
	if err := c.launches.turns.Acquire(ctx, 1); err != nil {
		return LaunchVerdict{}, err
	}
	defer c.launches.turns.Release(1)

	verdict := LaunchVerdict{Result: LaunchAllowed}
	for _, step := range []func(context.Context, *Launch) (LaunchVerdict, error){c.launches.template, c.launches.fleet, c.launches.instances} {
		switch next, err := step(ctx, &launch); {
		case err != nil:
			return LaunchVerdict{}, err
		case next.Result == LaunchAllowed:
		case next.Result != LaunchInconclusive || next.Cause.Action == assumeRole:
			return next, nil
		case verdict.Result == LaunchAllowed:
			// A later step may still prove a denial.
			verdict = next
		}
	}
	return verdict, nil
}

// launcher makes the dry runs.
type launcher struct {
	createTemplate ec2Operation[ec2.CreateLaunchTemplateInput, ec2.CreateLaunchTemplateOutput]
	listTemplates  ec2Operation[ec2.DescribeLaunchTemplatesInput, ec2.DescribeLaunchTemplatesOutput]
	createFleet    ec2Operation[ec2.CreateFleetInput, ec2.CreateFleetOutput]
	runInstances   ec2Operation[ec2.RunInstancesInput, ec2.RunInstancesOutput]

	turns *semaphore.Weighted
	// ignored is set for good once the endpoint has carried out a dry run.
	ignored atomic.Pointer[Error]
}

func newLauncher(api *ec2.Client) *launcher {
	return &launcher{
		createTemplate: api.CreateLaunchTemplate, listTemplates: api.DescribeLaunchTemplates,
		createFleet: api.CreateFleet, runInstances: api.RunInstances,
		turns: semaphore.NewWeighted(concurrentLaunchChecks),
	}
}

func (l *launcher) template(ctx context.Context, launch *Launch) (LaunchVerdict, error) {
	return dryRun(ctx, l, CreateLaunchTemplate, l.createTemplate, launch.templateInput())
}

func (l *launcher) fleet(ctx context.Context, launch *Launch) (LaunchVerdict, error) {
	template, err := l.findTemplate(ctx, launch.TemplateTags)
	if err != nil {
		return LaunchVerdict{}, err
	}
	verdict, err := dryRun(ctx, l, CreateFleet, l.createFleet, launch.fleetInput(template))
	// Policies allow the use of a template by its tags, which an invented one lacks.
	if template == inventedTemplate && (verdict.Result == LaunchDenied || verdict.Result == LaunchInconclusive) {
		verdict.Result = LaunchInconclusive
		verdict.Cause.Detail = "this proves nothing, as no launch template of this class was found and the dry run named an invented one"
	}
	return verdict, err
}

// instances takes the first subnet's answer that proves something, a denial included.
func (l *launcher) instances(ctx context.Context, launch *Launch) (first LaunchVerdict, _ error) {
	for i, subnet := range launch.SubnetIDs[:min(len(launch.SubnetIDs), maxSubnetsTried)] {
		verdict, err := dryRun(ctx, l, RunInstances, l.runInstances, launch.instancesInput(subnet))
		if verdict.Result == LaunchDenied {
			verdict.Subnet = subnet
		}
		if verdict.Result != LaunchInconclusive {
			return verdict, err
		}
		if i == 0 {
			first = verdict
		}
	}
	return first, nil
}

// findTemplate returns the id of a launch template with the tags, or else the invented one.
func (l *launcher) findTemplate(ctx context.Context, tags map[string]string) (string, error) {
	if len(tags) == 0 {
		return inventedTemplate, nil
	}
	filters := ec2Filters(mergeFilters([]search{newSearch("", "", nil, tags)}, "", ""))
	pages := ec2.NewDescribeLaunchTemplatesPaginator(l.listTemplates, &ec2.DescribeLaunchTemplatesInput{Filters: filters, MaxResults: aws.Int32(200)})
	for pages.HasMorePages() {
		switch page, err := pages.NextPage(ctx); {
		case err != nil && KindOf(err).lasting():
			return inventedTemplate, nil
		case err != nil:
			return "", classify(describeLaunchTemplates, err)
		case len(page.LaunchTemplates) > 0:
			return aws.ToString(page.LaunchTemplates[0].LaunchTemplateId), nil
		}
	}
	return inventedTemplate, nil
}

// dryRun makes one call, without retries: they would draw on the bucket that real launches need.
func dryRun[In, Out any](ctx context.Context, l *launcher, action string, call ec2Operation[In, Out], in *In) (LaunchVerdict, error) {
	if cause := l.ignored.Load(); cause != nil {
		return LaunchVerdict{Result: LaunchDryRunIgnored, Cause: cause}, nil //nolint:nilerr // The cause is part of the verdict.
	}
	_, err := call(ctx, in, func(o *ec2.Options) { o.Retryer = aws.NopRetryer{} })
	if err == nil {
		cause := &Error{Kind: Other, Action: action, Detail: "the endpoint ignored DryRun and may have created something, " +
			"so the launch check is stopped until nodegate restarts"}
		l.ignored.Store(cause)
		return LaunchVerdict{Result: LaunchDryRunIgnored, Cause: cause}, nil
	}
	switch cause := classify(action, err); {
	case cause.Kind == wouldSucceed:
		return LaunchVerdict{Result: LaunchAllowed}, nil
	case cause.Kind == Denied && cause.Action == action:
		return LaunchVerdict{Result: LaunchDenied, Cause: cause}, nil
	case cause.Code == "NoSuchEntity" || strings.Contains(cause.Detail, "Invalid IAM Instance Profile"):
		cause.Kind = InvalidRequest
		return LaunchVerdict{Result: LaunchProfileNotFound, Cause: cause}, nil
	case cause.Kind.lasting():
		return LaunchVerdict{Result: LaunchInconclusive, Cause: cause}, nil
	default:
		return LaunchVerdict{}, cause
	}
}
