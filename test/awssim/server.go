// Package awssim is a stand-in for one AWS account in one region, served over
// HTTP on loopback so that tests, benchmarks and the demo use the real SDK.
//
// Where AWS is strict the simulator is too, and where AWS promises nothing it
// picks the behaviour most likely to expose a careless client. It shares no
// code with the SDK or the product, so it cannot share their mistakes.
// Signatures are read for their service, never verified.
package awssim

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"os"
	"strings"
	"sync"
	"time"
)

const (
	// Region is the simulated region.
	Region = "us-west-2"
	// AccountID is the caller's account.
	AccountID = "111122223333"
	// AmazonAccountID owns the images whose owner alias is "amazon".
	AmazonAccountID = "602401143452"
	// VPCID is the VPC of every resource that names no other.
	VPCID = "vpc-0a1b2c3d4e5f60718"
	// AccessKeyID is the dummy key that Env hands out.
	AccessKeyID = "awssim"
)

// Options configure a Server. The zero value works.
type Options struct {
	// Now decides deprecation and default creation times. It defaults to time.Now.
	Now func() time.Time
	// Addr is a loopback IP address and port. It defaults to a free port of 127.0.0.1.
	Addr string
}

// Server is a running simulator. Its methods are safe for concurrent use.
type Server struct {
	now  func() time.Time
	url  string
	http *http.Server

	calls  callLog
	faults faultList

	mu sync.RWMutex
	state
}

// state is what Server.mu guards.
type state struct {
	latency time.Duration
	paging  Paging
	// templateWrites lets callers create and delete launch templates.
	templateWrites bool

	images          table[Image]
	subnets         table[Subnet]
	securityGroups  table[SecurityGroup]
	associations    table[association]
	instanceTypes   table[InstanceType]
	offerings       table[offering]
	launchTemplates table[LaunchTemplate]
	keys            map[string]Key                // by id
	parameters      map[string][]parameterVersion // by ARN, oldest first
	roles           map[string]Role               // by iamKey
	profiles        map[string]InstanceProfile    // by iamKey
	clusters        map[string]Cluster
	scalingGroups   map[string]AutoScalingGroup
}

func newState() state {
	return state{
		parameters: map[string][]parameterVersion{},
		roles:      map[string]Role{},
		profiles:   map[string]InstanceProfile{},
		clusters:   map[string]Cluster{},
		keys:       map[string]Key{},

		scalingGroups: map[string]AutoScalingGroup{},
	}
}

// Start serves an empty account until Close is called.
func Start(opts Options) (*Server, error) {
	if opts.Now == nil {
		opts.Now = time.Now
	}
	if opts.Addr == "" {
		opts.Addr = "127.0.0.1:0"
	}
	addr, err := netip.ParseAddrPort(opts.Addr)
	if err != nil || !addr.Addr().IsLoopback() {
		return nil, fmt.Errorf("the AWS simulator needs a loopback IP address and a port, not %q", opts.Addr)
	}
	listener, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(addr))
	if err != nil {
		return nil, fmt.Errorf("starting the AWS simulator: %w", err)
	}
	s := &Server{now: opts.Now, url: "http://" + listener.Addr().String(), state: newState()}
	s.http = &http.Server{Handler: http.HandlerFunc(s.serve), ReadHeaderTimeout: time.Minute}
	go func() { _ = s.http.Serve(listener) }()
	return s, nil
}

// Close stops the server and cuts every connection, hanging ones included.
func (s *Server) Close() { _ = s.http.Close() }

// URL is the endpoint of every simulated service.
func (s *Server) URL() string { return s.url }

// Env returns the KEY=value entries that point an SDK at the simulator and
// away from the user's own credentials, profiles and instance metadata. Append
// them to an inherited environment: the last entry of a name wins.
func (s *Server) Env() []string { return EnvFor(s.url) }

// EnvFor is Env for another stand-in's endpoint.
func EnvFor(url string) []string {
	env := []string{
		"AWS_ENDPOINT_URL=" + url,
		"AWS_IGNORE_CONFIGURED_ENDPOINT_URLS=false",
		"AWS_REGION=" + Region,
		"AWS_ACCESS_KEY_ID=" + AccessKeyID,
		"AWS_SECRET_ACCESS_KEY=dummy",
		"AWS_SESSION_TOKEN=",
		"AWS_ACCESS_KEY=",
		"AWS_SECRET_KEY=",
		"AWS_WEB_IDENTITY_TOKEN_FILE=",
		"AWS_CONTAINER_CREDENTIALS_FULL_URI=",
		"AWS_CONTAINER_CREDENTIALS_RELATIVE_URI=",
		"AWS_DEFAULT_REGION=",
		"AWS_MAX_ATTEMPTS=",
		"AWS_PROFILE=",
		"AWS_DEFAULT_PROFILE=",
		"AWS_CONFIG_FILE=" + os.DevNull,
		"AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
		"AWS_EC2_METADATA_DISABLED=true",
	}
	// An inherited endpoint for one service would outrank the general one.
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "AWS_ENDPOINT_URL_") {
			env = append(env, name+"="+url)
		}
	}
	return env
}

// Setenv passes each entry of Env to set, such as GinkgoT().Setenv.
func (s *Server) Setenv(set func(name, value string)) {
	for _, entry := range s.Env() {
		name, value, _ := strings.Cut(entry, "=")
		set(name, value)
	}
}

// SetLatency delays every answer, errors included.
func (s *Server) SetLatency(latency time.Duration) {
	s.update(func() { s.latency = latency })
}

// Reset returns the server to how Start left it.
func (s *Server) Reset() {
	s.update(func() { s.state = newState() })
	s.ClearFaults()
	s.ResetCalls()
}

func (s *Server) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}
