package controlplane

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strconv"
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

const loopback = "127.0.0.1"

// These lie below the ports that a kernel hands out, so no other socket gets one by chance.
const firstPort, ports = 11000, 5000

// reservations keeps the sockets from being collected, and so closed.
var reservations sync.Map

// FreeAddress reserves a loopback TCP port for as long as this process runs, whether or not anything listens on it.
func FreeAddress() (string, error) {
	port, err := reservePort()
	return addressOf(port), err
}

func addressOf(port int) string { return net.JoinHostPort(loopback, strconv.Itoa(port)) }

// reservePort holds the UDP port of the same number, as a lock that every test process respects.
func reservePort() (int, error) {
	for i := range ports {
		// Starting apart, a process seldom inherits the port of one that has just ended.
		port := firstPort + (os.Getpid()*20+i)%ports
		reservation, err := net.ListenPacket("udp", addressOf(port))
		if err != nil {
			continue
		}
		reservations.Store(port, reservation)
		if listener, err := net.Listen("tcp", addressOf(port)); err == nil {
			return port, listener.Close()
		}
	}
	return 0, fmt.Errorf("no loopback port from %d to %d is free", firstPort, firstPort+ports-1)
}

// reservePorts replaces the ports that envtest would pick, which any socket may take before their server binds them.
func reservePorts(env *envtest.Environment) error {
	etcd, errEtcd := FreeAddress()
	peers, errPeers := FreeAddress()
	api, errAPI := reservePort()
	webhooks, errWebhooks := reservePort()
	if err := errors.Join(errEtcd, errPeers, errAPI, errWebhooks); err != nil {
		return err
	}
	env.ControlPlane.Etcd = &envtest.Etcd{URL: &url.URL{Scheme: "http", Host: etcd}}
	env.ControlPlane.Etcd.Configure().Set("listen-peer-urls", "http://"+peers)
	env.ControlPlane.GetAPIServer().SecurePort = api
	env.WebhookInstallOptions.LocalServingHost, env.WebhookInstallOptions.LocalServingPort = loopback, webhooks
	return nil
}
