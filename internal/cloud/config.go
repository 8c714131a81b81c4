package cloud

import (
	"context"
	"errors"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/ec2rolecreds"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/logging"
	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/util/wait"
)

const (
	// Loading reads files, except that AWS_DEFAULTS_MODE=auto asks the metadata service.
	loadTimeout = time.Second
	// Off EC2, the chain's last resort is an address that may never answer.
	credentialsTimeout = 5 * time.Second
	firstRetryDelay    = 75 * time.Millisecond
	lastRetryDelay     = 2 * time.Second
)

// loadConfig returns the SDK's standard configuration and, if no call can be made with it, why.
func loadConfig(log logr.Logger) (cfg aws.Config, unusable string) {
	ctx, cancel := context.WithTimeout(context.Background(), loadTimeout)
	defer cancel()
	cfg, err := config.LoadDefaultConfig(ctx, config.WithLogger(logging.Nop{}))
	if err != nil {
		return aws.Config{}, "the AWS configuration cannot be loaded: " + clean(err.Error())
	}
	if cfg.Region == "" {
		return cfg, "no AWS region is set; set AWS_REGION"
	}
	cfg.Retryer = newRetryer
	missing := "the configured AWS credentials cannot be retrieved"
	if aws.IsCredentialsProvider(cfg.Credentials, (*ec2rolecreds.Provider)(nil)) {
		missing = "no AWS credentials were found; use EKS Pod Identity, IRSA or the AWS_* variables"
	}
	cfg.Credentials = explainedCredentials{source: cfg.Credentials, missing: missing, log: log}
	return cfg, ""
}

// assuming returns the configuration with a role's credentials, or as it is for no role.
func assuming(cfg aws.Config, roleARN string) aws.Config {
	if roleARN != "" {
		role := stscreds.NewAssumeRoleProvider(sts.NewFromConfig(cfg), roleARN, func(o *stscreds.AssumeRoleOptions) {
			o.RoleSessionName = "nodegate-launch-check"
		})
		// A call can wait at the rate limit after it has taken its credentials.
		cfg.Credentials = aws.NewCredentialsCache(role, func(o *aws.CredentialsCacheOptions) { o.ExpiryWindow = time.Minute })
	}
	return cfg
}

// newRetryer retries sooner than the SDK would, since a failure is asked again within seconds anyway.
func newRetryer() aws.Retryer {
	return retry.NewStandard(func(o *retry.StandardOptions) {
		// The gate limits every attempt. A spent retry quota would hide what AWS said.
		o.RateLimiter = ratelimit.None
		o.Backoff = retry.BackoffDelayerFunc(func(attempt int, _ error) (time.Duration, error) {
			return wait.Jitter(min(time.Duration(attempt)*firstRetryDelay, lastRetryDelay), 1), nil
		})
	})
}

// explainedCredentials turns a provider's failure into a quick NoCredentials error.
type explainedCredentials struct {
	source  aws.CredentialsProvider
	missing string
	log     logr.Logger
}

// Retrieve implements aws.CredentialsProvider.
func (e explainedCredentials) Retrieve(ctx context.Context) (aws.Credentials, error) {
	ctx, cancel := context.WithTimeout(ctx, credentialsTimeout)
	defer cancel()
	credentials, err := e.source.Retrieve(ctx)
	if err == nil {
		return credentials, nil
	}
	e.log.V(1).Info("Cannot retrieve AWS credentials", "error", err.Error())
	failure := &Error{Kind: NoCredentials, Detail: e.missing}
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		failure.Code = clean(refusal.ErrorCode())
	}
	return aws.Credentials{}, failure
}
