package cloud

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"unicode"

	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/nodegate/nodegate/internal/condition"
)

// Kind says what sort of remedy a failure needs.
type Kind string

const (
	// Denied means that the identity lacks a permission.
	Denied Kind = "Denied"
	// Throttled means that a rate limit, AWS's or nodegate's, was hit.
	Throttled Kind = "Throttled"
	// NoCredentials means that credentials or the region are missing, or that AWS rejects the credentials.
	NoCredentials Kind = "NoCredentials"
	// InvalidRequest means that the query can never be answered as it stands.
	InvalidRequest Kind = "InvalidRequest"
	// TooManyResults means that a selector matches more than MaxResults resources.
	TooManyResults Kind = "TooManyResults"
	// Other covers server faults, timeouts and network trouble.
	Other Kind = "Other"

	// notFound never leaves the package: absence is an answer.
	notFound Kind = "NotFound"
	// wouldSucceed never leaves the package either: it is how a dry run passes.
	wouldSucceed Kind = "DryRun"
)

const (
	noAnswerInTime = "no answer came in time"
	maxDetailBytes = 400
)

// Error is a failed lookup. The same fault always reads the same, so that a
// condition which quotes it is written once.
type Error struct {
	Kind Kind
	// Action is the call's IAM name, such as ec2:DescribeImages.
	Action string
	// Code is AWS's error code, if AWS answered.
	Code string
	// Detail is one short, printable line. It may be empty.
	Detail string

	unimplemented bool
}

func (e *Error) Error() string {
	text := e.Action
	switch e.Kind {
	case Denied:
		text += " was denied"
	case Throttled:
		text += " was throttled"
	default:
		text += " failed"
	}
	if e.Code != "" {
		text += " (" + e.Code + ")"
	}
	if e.Detail != "" {
		text += ": " + e.Detail
	}
	return text
}

// KindOf classifies an error. One that this package did not make is Other.
func KindOf(err error) Kind {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Kind
	}
	return Other
}

// Unimplemented reports whether the endpoint lacks the call, as some partitions and stand-ins do.
func Unimplemented(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.unimplemented
}

// lasting reports whether a failure will repeat until somebody changes a spec or a policy.
func (k Kind) lasting() bool {
	return k == Denied || k == InvalidRequest || k == TooManyResults
}

// classify reduces whatever a call returned to an Error.
func classify(action string, err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		failure := *known
		// A call can fail for want of another, which fetches its credentials.
		failure.Action = cmp.Or(failure.Action, action)
		return &failure
	}
	status := 0
	if response, ok := errors.AsType[*smithyhttp.ResponseError](err); ok && response.Response != nil && response.Response.Response != nil {
		status = response.HTTPStatusCode()
	}
	refusal, ok := errors.AsType[smithy.APIError](err)
	if !ok {
		// AWS's own server faults come with a code, and a proxy's with another status.
		return &Error{Kind: Other, Action: action, Detail: describeTransport(err, status), unimplemented: status == http.StatusInternalServerError}
	}
	failure := &Error{Kind: kindOfCode(refusal.ErrorCode(), status), Action: action, Code: clean(refusal.ErrorCode())}
	failure.unimplemented = failure.Code == "InvalidAction"
	// The text of any other kind adds nothing to its code, and varies.
	switch failure.Kind {
	case Denied, InvalidRequest:
		failure.Detail = clean(refusal.ErrorMessage())
	case NoCredentials:
		failure.Detail = "AWS rejected the credentials"
	}
	return failure
}

func kindOfCode(code string, status int) Kind {
	switch code {
	case "UnauthorizedOperation", "AccessDenied", "AccessDeniedException", "OptInRequired", "PendingVerification", "Blocked":
		return Denied
	case "AuthFailure", "InvalidClientTokenId", "UnrecognizedClientException", "SignatureDoesNotMatch",
		"InvalidSignatureException", "IncompleteSignature", "ExpiredToken", "ExpiredTokenException", "RequestExpired",
		"MissingAuthenticationToken", "MissingAuthenticationTokenException":
		return NoCredentials
	case "NoSuchEntity", "ResourceNotFoundException", "NotFoundException":
		return notFound
	case "DryRunOperation":
		return wouldSucceed
	case "UnknownError": // The SDK's word for a body without a code, such as a proxy's.
		return Other
	case "InvalidPaginationToken", "InvalidNextToken", "InvalidAction": // These come as HTTP 400, and are not the query's fault.
		return Other
	}
	_, throttled := retry.DefaultThrottleErrorCodes[code]
	_, retryable := retry.DefaultRetryableErrorCodes[code]
	switch {
	case throttled || status == http.StatusTooManyRequests:
		return Throttled
	case status == http.StatusForbidden:
		return Denied
	case status == http.StatusBadRequest && !retryable:
		return InvalidRequest
	default:
		return Other
	}
}

// describeTransport names a failure below the API without the addresses and counts in Go's text.
func describeTransport(err error, status int) string {
	if unresolved, ok := errors.AsType[*net.DNSError](err); ok {
		return "cannot resolve " + clean(unresolved.Name)
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "the endpoint's certificate is not trusted"
	}
	_, unsent := errors.AsType[*smithyhttp.RequestSendError](err)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return noAnswerInTime
	case errors.Is(err, syscall.ECONNREFUSED):
		return "the endpoint refused the connection"
	case unsent:
		return "the connection to the endpoint failed"
	case status != 0:
		return fmt.Sprintf("the answer (HTTP %d) cannot be read", status)
	default:
		return clean(err.Error())
	}
}

// volatile matches what differs between two reports of one fault. Its one group is text to keep.
var volatile = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)Encoded authorization failure message:.*` +
		`|[,;]? ?\(?request ?id: ?[\w-]+\)?` +
		`|(:assumed-role/[\w+=,.@-]+)/[\w+=,.@-]+`)
})

// clean makes AWS's text, which can quote a user's, into one short, stable, printable line.
func clean(text string) string {
	words := strings.FieldsFunc(strings.ToValidUTF8(text, "?"), func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	text = strings.TrimRight(volatile().ReplaceAllString(strings.Join(words, " "), "$1"), ". ")
	return condition.Clip(text, maxDetailBytes)
}
