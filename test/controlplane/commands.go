package controlplane

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// Interruptible is the context of a command that starts a control plane. No signal short of
// SIGKILL ends the command at once, since etcd and the API server would outlive it.
func Interruptible() (context.Context, context.CancelFunc) {
	// With no logger set, controller-runtime prints a stack trace after 30 seconds.
	log.SetLogger(logr.Discard())
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
}

// KubernetesVersion is the API server's major.minor.
func (cp *ControlPlane) KubernetesVersion() (*version.Version, error) {
	server, err := discovery.NewDiscoveryClientForConfig(cp.Config)
	if err != nil {
		return nil, err
	}
	info, err := server.ServerVersion()
	if err != nil {
		return nil, err
	}
	return version.ParseMajorMinor(info.GitVersion)
}
