// Package cloud is nodegate's only way to AWS. Its cost follows distinct
// queries, not callers: identical queries are shared and cached, different ones
// are merged into one call, and every call is rate-limited. It changes nothing in AWS.
package cloud

import (
	"cmp"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/utils/clock"

	"github.com/nodegate/nodegate/internal/ami"
)

// Defaults of Options.
const (
	DefaultRefresh = time.Minute
	DefaultTimeout = 30 * time.Second
	// DefaultLaunchRate is a quarter of the rate at which EC2 refills an account's RunInstances bucket.
	DefaultLaunchRate = 0.5
)

// Options tunes a Client. The zero value is ready to use.
type Options struct {
	// Clock dates and expires answers. Batching, rate limits and timeouts run on real time.
	Clock clock.PassiveClock
	// Registerer receives the call counter. It may be nil.
	Registerer prometheus.Registerer
	// Log receives, at verbosity 1, the SDK's full text of each failure.
	Log logr.Logger
	// Refresh is the longest that an answer is cached.
	Refresh time.Duration
	// Timeout bounds one call, with its retries.
	Timeout time.Duration
	// LaunchRoleARN, if set, is the role that makes the calls of the launch check.
	LaunchRoleARN string
	// LaunchRate is the most dry runs of each action in a second.
	LaunchRate float64
}

// Client looks things up in one account and region. It is safe for concurrent use.
//
// Each lookup takes a time, after. If it is zero any cached answer will do;
// otherwise only one that was asked for later than that.
type Client struct {
	region string

	images        *cache[search, []ami.Image]
	subnets       *cache[search, []Subnet]
	groups        *cache[search, []SecurityGroup]
	associations  *cache[name, *Associations]
	params        *cache[name, *Parameter]
	roles         *cache[name, *Role]
	profiles      *cache[name, *InstanceProfile]
	clusters      *cache[name, *Cluster]
	keys          *cache[name, *Key]
	instanceTypes *cache[name, *[]InstanceType]

	launches          *launcher
	scalingGroups     operation[autoscaling.DescribeAutoScalingGroupsInput, autoscaling.DescribeAutoScalingGroupsOutput, autoscaling.Options]
	scalingActivities operation[autoscaling.DescribeScalingActivitiesInput, autoscaling.DescribeScalingActivitiesOutput, autoscaling.Options]
}

// New reads the SDK's standard configuration. It calls nobody and cannot fail:
// if credentials or a region are missing, each lookup says so.
func New(opts Options) *Client {
	if opts.Clock == nil {
		opts.Clock = clock.RealClock{}
	}
	opts.Refresh = cmp.Or(opts.Refresh, DefaultRefresh)
	opts.Timeout = cmp.Or(opts.Timeout, DefaultTimeout)
	opts.LaunchRate = cmp.Or(opts.LaunchRate, DefaultLaunchRate)

	cfg, unusable := loadConfig(opts.Log)
	calls := newGate(opts, unusable)
	cfg.APIOptions = append(cfg.APIOptions, calls.install)
	rounds := schedule{clock: opts.Clock, origin: opts.Clock.Now(), period: opts.Refresh}

	ec2API, iamAPI, scalingAPI := ec2.NewFromConfig(cfg), iam.NewFromConfig(cfg), autoscaling.NewFromConfig(cfg)
	launchAPI := ec2.NewFromConfig(assuming(cfg, opts.LaunchRoleARN))
	return &Client{
		region:   cfg.Region,
		images:   imageCatalog(ec2API).cached(rounds, calls),
		subnets:  subnetCatalog(ec2API).cached(rounds, calls),
		groups:   securityGroupCatalog(ec2API).cached(rounds, calls),
		params:   parameterCache(rounds, calls, ssm.NewFromConfig(cfg)),
		roles:    cacheByName(rounds, getRole, roleGetter(iamAPI)),
		profiles: cacheByName(rounds, getInstanceProfile, instanceProfileGetter(iamAPI)),
		clusters: cacheByName(rounds, describeCluster, clusterGetter(eks.NewFromConfig(cfg))).keepingFound(clusterLifetime),
		keys:     cacheByName(rounds, describeKey, keyGetter(kms.NewFromConfig(cfg))),

		associations:  cacheByName(rounds, describeAssociations, associationsGetter(ec2API)),
		instanceTypes: cacheByName(rounds, describeInstanceTypes, instanceTypeLister(launchAPI)).keepingFound(instanceTypesLifetime),

		launches:          newLauncher(launchAPI),
		scalingGroups:     scalingAPI.DescribeAutoScalingGroups,
		scalingActivities: scalingAPI.DescribeScalingActivities,
	}
}

// Region is the configured region, or "" if there is none.
func (c *Client) Region() string { return c.region }
