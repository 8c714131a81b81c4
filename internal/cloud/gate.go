package cloud

import (
	"context"
	"io"
	"strings"
	"time"

	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"
	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"golang.org/x/time/rate"
)

var errQueueTooLong = &Error{Kind: Throttled, Detail: "too many calls are waiting at nodegate's own rate limit"}

// gate is the SDK middleware that every call passes. It sets the deadline,
// limits and counts each attempt, and turns each failure into an *Error.
type gate struct {
	timeout  time.Duration
	unusable string
	buckets  map[string]*rate.Limiter
	attempts *prometheus.CounterVec
	log      logr.Logger
}

func newGate(opts Options, unusable string) *gate {
	return &gate{
		timeout: opts.Timeout, unusable: unusable, buckets: newBuckets(opts.LaunchRate), log: opts.Log,
		attempts: promauto.With(opts.Registerer).NewCounterVec(prometheus.CounterOpts{
			Name: "nodegate_aws_calls_total",
			Help: "Requests sent to AWS, each page and retry included.",
		}, []string{"service", "action", "outcome"}),
	}
}

func (g *gate) install(stack *middleware.Stack) error {
	if err := stack.Initialize.Add(middleware.InitializeMiddlewareFunc("nodegate.Call", g.call), middleware.Before); err != nil {
		return err
	}
	if err := stack.Build.Add(middleware.BuildMiddlewareFunc("nodegate.PlainBody", plainBody), middleware.Before); err != nil {
		return err
	}
	// Inside the retry loop, and only once there are credentials to call with.
	return stack.Finalize.Insert(middleware.FinalizeMiddlewareFunc("nodegate.Attempt", g.attempt), "GetIdentity", middleware.After)
}

func (g *gate) call(ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler) (
	out middleware.InitializeOutput, metadata middleware.Metadata, err error,
) {
	action := actionOf(ctx)
	switch {
	case g.unusable != "":
		return out, metadata, &Error{Kind: NoCredentials, Action: action, Detail: g.unusable}
	case g.buckets[action] == nil:
		return out, metadata, &Error{Kind: Other, Action: action, Detail: "nodegate does not make this call"}
	}
	ctx, cancel := context.WithTimeout(ctx, g.timeout)
	defer cancel()
	if out, metadata, err = next.HandleInitialize(ctx, in); err != nil {
		failure := classify(action, err)
		if failure.Kind != wouldSucceed {
			g.log.V(1).Info("AWS call failed", "action", action, "error", err.Error())
		}
		return out, metadata, failure
	}
	return out, metadata, nil
}

func (g *gate) attempt(ctx context.Context, in middleware.FinalizeInput, next middleware.FinalizeHandler) (
	out middleware.FinalizeOutput, metadata middleware.Metadata, err error,
) {
	action := actionOf(ctx)
	if g.buckets[action].Wait(ctx) != nil {
		return out, metadata, errQueueTooLong
	}
	out, metadata, err = next.HandleFinalize(ctx, in)
	outcome := "Success"
	if err != nil {
		outcome = string(classify(action, err).Kind)
	}
	service, operation, _ := strings.Cut(action, ":")
	g.attempts.WithLabelValues(service, operation, outcome).Inc()
	return out, metadata, err
}

// plainBody hides a request body's WriteTo. When an answer overtakes net/http's last look at the body,
// the SDK's WriteTo fails with io.EOF, which closes the connection under the answer and costs a second call.
func plainBody(ctx context.Context, in middleware.BuildInput, next middleware.BuildHandler) (
	out middleware.BuildOutput, metadata middleware.Metadata, err error,
) {
	request := in.Request.(*smithyhttp.Request)
	if body, ok := request.GetStream().(io.ReadSeeker); ok {
		if in.Request, err = request.SetStream(struct{ io.ReadSeeker }{body}); err != nil {
			return out, metadata, err
		}
	}
	return next.HandleBuild(ctx, in)
}

// actionOf gives the IAM name of the call in progress.
func actionOf(ctx context.Context) string {
	service := strings.ToLower(strings.ReplaceAll(middleware.GetServiceID(ctx), " ", ""))
	return service + ":" + middleware.GetOperationName(ctx)
}
