package awssim

import (
	"fmt"
	"net/http"
)

// errorCode is an AWS error code and the HTTP status that carries it.
type errorCode struct {
	status int
	code   string
}

// apiError is a refusal, before a protocol gives it a shape.
type apiError struct {
	errorCode
	message string
}

func refusal(status int, code, format string, args ...any) *apiError {
	return &apiError{errorCode{status, code}, fmt.Sprintf(format, args...)}
}

func badRequest(code, format string, args ...any) *apiError {
	return refusal(http.StatusBadRequest, code, format, args...)
}

// Each family of services has its own words for the same faults.
var (
	ec2Errors = map[FaultKind]errorCode{
		Throttle:       {http.StatusServiceUnavailable, "RequestLimitExceeded"},
		Denied:         {http.StatusForbidden, "UnauthorizedOperation"},
		ServerError:    {http.StatusInternalServerError, "InternalError"},
		BadCredentials: {http.StatusUnauthorized, "AuthFailure"},
		Invalid:        {http.StatusBadRequest, "InvalidParameterValue"},
	}
	queryErrors = map[FaultKind]errorCode{
		Throttle:       {http.StatusBadRequest, "Throttling"},
		Denied:         {http.StatusForbidden, "AccessDenied"},
		ServerError:    {http.StatusInternalServerError, "ServiceFailure"},
		BadCredentials: {http.StatusForbidden, "InvalidClientTokenId"},
		Invalid:        {http.StatusBadRequest, "ValidationError"},
	}
	jsonErrors = map[FaultKind]errorCode{
		Throttle:       {http.StatusBadRequest, "ThrottlingException"},
		Denied:         {http.StatusBadRequest, "AccessDeniedException"},
		ServerError:    {http.StatusInternalServerError, "InternalServerError"},
		BadCredentials: {http.StatusBadRequest, "UnrecognizedClientException"},
		Invalid:        {http.StatusBadRequest, "ValidationException"},
	}
	eksErrors = map[FaultKind]errorCode{
		Throttle:       {http.StatusTooManyRequests, "ThrottlingException"},
		Denied:         {http.StatusForbidden, "AccessDeniedException"},
		ServerError:    {http.StatusInternalServerError, "ServerException"},
		BadCredentials: {http.StatusForbidden, "UnrecognizedClientException"},
		Invalid:        {http.StatusBadRequest, "InvalidParameterException"},
	}
)

// EncodedDenial is the opaque text that ends each of EC2's denials.
const EncodedDenial = "c2ltdWxhdGVkLWVuY29kZWQtYXV0aG9yaXphdGlvbi1mYWlsdXJl"

const callerARN = "arn:aws:iam::" + AccountID + ":user/" + AccessKeyID

func faultMessage(kind FaultKind, r Request) string {
	switch kind {
	case Throttle:
		return "Rate exceeded"
	case Invalid:
		return "A value in the request is not valid."
	case BadCredentials:
		return "The credentials in the request are not valid."
	case Denied:
		denial := fmt.Sprintf("User: %s is not authorized to perform: %[2]s:%[3]s because no identity-based policy allows the %[2]s:%[3]s action",
			callerARN, r.Service, r.Action)
		if r.Service == "ec2" {
			return "You are not authorized to perform this operation. " + denial + ". Encoded authorization failure message: " + EncodedDenial
		}
		return denial
	default:
		return "An internal error has occurred."
	}
}
