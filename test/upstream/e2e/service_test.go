//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

const egressConfig = `
apiVersion: apiserver.k8s.io/v1beta1
kind: EgressSelectorConfiguration
egressSelections:
  - name: cluster
    connection: {proxyProtocol: HTTPConnect, transport: {uds: {udsName: %q}}}
`

// service stands in for kube-proxy, as the API server's tunnel into the cluster. So the webhook
// configurations stay as shipped, and TLS is verified for the Service's name. As with kube-proxy,
// endpoints steer only new connections, and one that refuses is not tried elsewhere.
type service struct {
	egressConfig string

	mu          sync.Mutex
	endpoints   []string
	connections int
}

func startService() *service {
	folder := GinkgoT().TempDir()
	s, socket := &service{egressConfig: filepath.Join(folder, "egress.yaml")}, filepath.Join(folder, "socket")
	Expect(os.WriteFile(s.egressConfig, fmt.Appendf(nil, egressConfig, socket), 0o600)).To(Succeed())
	DeferCleanup(serve(must(net.Listen("unix", socket)), s).Close)
	return s
}

func serve(listener net.Listener, handler http.Handler) *http.Server {
	server := &http.Server{Handler: handler}
	go func() {
		defer GinkgoRecover()
		Expect(server.Serve(listener)).To(MatchError(http.ErrServerClosed))
	}()
	return server
}

func (s *service) set(endpoint string, ready bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.endpoints = slices.DeleteFunc(s.endpoints, func(e string) bool { return e == endpoint })
	if ready {
		s.endpoints = append(s.endpoints, endpoint)
		slices.Sort(s.endpoints)
	}
}

func (s *service) has(endpoint string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Contains(s.endpoints, endpoint)
}

func (s *service) opened() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.connections
}

func (s *service) dial() (net.Conn, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.endpoints) == 0 {
		return nil, net.ErrClosed
	}
	s.connections++
	return net.Dial("tcp", s.endpoints[s.connections%len(s.endpoints)])
}

func (s *service) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	backend, err := s.dial()
	if err != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer func() { _ = backend.Close() }()
	caller, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer func() { _ = caller.Close() }()
	// Either side sees a failure here as a cut connection, which is what it would see in a cluster.
	fmt.Fprint(caller, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(backend, caller)
		_ = backend.Close()
	}()
	_, _ = io.Copy(caller, backend)
}
