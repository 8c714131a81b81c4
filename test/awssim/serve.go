package awssim

import (
	"context"
	"net/http"
	"regexp"
	"slices"
	"time"
)

const maxRequestBytes = 1 << 20

// action answers one API call. It runs with the server's lock held: for writing if it is one of writers.
type action func(*Server, Request) (result any, err *apiError)

var writers = []string{"CreateLaunchTemplate", "DeleteLaunchTemplate"}

// service is one AWS API.
type service struct {
	protocol protocol
	errors   map[FaultKind]errorCode
	actions  map[string]action
}

// services is keyed by signing name, which is also the IAM prefix.
var services = map[string]service{
	"ec2": {ec2Query{}, ec2Errors, map[string]action{
		"DescribeImages":                       (*Server).describeImages,
		"DescribeSubnets":                      (*Server).describeSubnets,
		"DescribeSecurityGroups":               (*Server).describeSecurityGroups,
		"DescribeSecurityGroupVpcAssociations": (*Server).describeAssociations,
		"DescribeInstanceTypes":                (*Server).describeInstanceTypes,
		"DescribeLaunchTemplates":              (*Server).describeLaunchTemplates,
		"CreateLaunchTemplate":                 (*Server).createLaunchTemplate,
		"DeleteLaunchTemplate":                 (*Server).deleteLaunchTemplate,
		"DescribeInstanceTypeOfferings":        (*Server).describeOfferings,
		"DescribeSpotPriceHistory":             (*Server).describeSpotPrices,
		"DescribeInstances":                    noInstances("reservationSet"),
		"DescribeInstanceStatus":               noInstances("instanceStatusSet"),
		"CreateFleet":                          (*Server).createFleet,
		"RunInstances":                         (*Server).runInstances,
	}},
	"ssm": {awsJSON{}, jsonErrors, map[string]action{
		"GetParameter":  (*Server).getParameter,
		"GetParameters": (*Server).getParameters,
	}},
	"iam": {awsQuery{}, queryErrors, map[string]action{
		"GetRole":            (*Server).getRole,
		"GetInstanceProfile": (*Server).getInstanceProfile,
	}},
	"kms": {awsJSON{}, jsonErrors, map[string]action{
		"DescribeKey": (*Server).describeKey,
	}},
	"autoscaling": {awsQuery{}, queryErrors, map[string]action{
		"DescribeAutoScalingGroups": (*Server).describeAutoScalingGroups,
		"DescribeScalingActivities": (*Server).describeScalingActivities,
	}},
	"sts": {awsQuery{}, queryErrors, map[string]action{
		"AssumeRole": (*Server).assumeRole,
	}},
	"eks": {eksREST{}, eksErrors, map[string]action{
		"DescribeCluster": (*Server).describeCluster,
	}},
}

// One endpoint serves every service, so only the signature tells them apart.
var credentialScope = regexp.MustCompile(`Credential=([^/]+)/\d{8}/[^/]+/([^/]+)/aws4_request`)

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	scope := credentialScope.FindStringSubmatch(r.Header.Get("Authorization"))
	if scope == nil {
		http.Error(w, "awssim: the request has no Signature Version 4 credential scope", http.StatusForbidden)
		return
	}
	request := Request{AccessKeyID: scope[1], Service: scope[2]}
	svc, ok := services[request.Service]
	if !ok {
		http.Error(w, "awssim: the service "+request.Service+" is not simulated", http.StatusBadRequest)
		return
	}
	r.Body = http.MaxBytesReader(w, r.Body, maxRequestBytes)
	var err error
	if request.Action, request.Params, err = svc.protocol.decode(r); err != nil {
		svc.protocol.writeError(w, badRequest("SerializationException", "Cannot read the request: %v", err))
		return
	}

	failed := s.calls.record(request)
	fault := s.faults.take(request)
	if !s.delay(r.Context(), fault) {
		return
	}
	result, failure := s.answer(svc, request, fault)
	if failure != nil {
		failed(failure.code)
		svc.protocol.writeError(w, failure)
		return
	}
	svc.protocol.writeResult(w, request.Action, result)
}

// delay waits out a hang and the latency, and reports whether the client is still there.
func (s *Server) delay(ctx context.Context, fault *activeFault) bool {
	if fault != nil && fault.Kind == Hang {
		select {
		case <-fault.cleared:
		case <-ctx.Done():
			return false
		}
	}
	s.mu.RLock()
	latency := s.latency
	s.mu.RUnlock()
	select {
	case <-time.After(latency):
		return true
	case <-ctx.Done():
		return false
	}
}

func (s *Server) answer(svc service, request Request, fault *activeFault) (any, *apiError) {
	switch {
	case fault == nil || fault.Kind == Hang:
	case fault.Kind == IgnoreDryRun:
		return struct{}{}, nil
	default:
		return nil, fault.errorFor(svc, request)
	}
	act, ok := svc.actions[request.Action]
	if !ok {
		return nil, badRequest("InvalidAction", "awssim does not simulate %s:%s", request.Service, request.Action)
	}
	lock := s.mu.RLocker()
	if slices.Contains(writers, request.Action) {
		lock = &s.mu
	}
	lock.Lock()
	defer lock.Unlock()
	return act(s, request)
}
