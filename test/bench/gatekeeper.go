package main

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/nodegate/nodegate/test/controlplane"
)

// withGatekeeper runs Gatekeeper's webhook with its rules stored, and neither audit nor mutation.
func (b *bench) withGatekeeper(ctx context.Context, c *cluster, use func(webhook) error) error {
	if b.peers.gatekeeper == "" {
		return use(webhook{name: "Gatekeeper", absent: true})
	}
	if _, err := envtest.InstallCRDs(c.Config, envtest.CRDInstallOptions{Paths: []string{b.peers.gatekeeperCRDs}, MaxTime: time.Minute}); err != nil {
		return err
	}
	if err := c.Client.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "gatekeeper-system"}}); err != nil {
		return err
	}
	address, health, err := twoAddresses()
	if err != nil {
		return err
	}
	// The Prometheus backend would listen on every interface. This one listens on none, and is never due.
	collector := httptest.NewServer(http.NotFoundHandler())
	defer collector.Close()
	host, port, _ := strings.Cut(address, ":")
	cmd := exec.Command(b.peers.gatekeeper,
		"--operation=webhook", "--operation=status", "--operation=generate", "--debug-use-fake-pod", "--shutdown-delay=0",
		"--disable-cert-rotation", "--cert-dir="+c.Env.WebhookInstallOptions.LocalServingCertDir,
		"--host="+host, "--port="+port, "--health-addr="+health, "--disable-opa-builtin=http.send",
		"--metrics-backend=opentelemetry", "--otlp-endpoint="+collector.Listener.Addr().String(), "--otlp-metric-interval=24h")
	return c.withServer(ctx, "Gatekeeper", cmd, health, func(pid int) error {
		rules, err := os.ReadFile(b.peers.rules)
		if err != nil {
			return err
		}
		if err := c.store(ctx, string(rules)); err != nil {
			return err
		}
		return use(webhook{name: "Gatekeeper", url: "https://" + address + "/v1/admit", pid: pid, tls: c.webhookTrust()})
	})
}

// store creates each manifest in turn, as soon as its kind is served.
func (c *cluster) store(ctx context.Context, manifests string) error {
	objects, err := controlplane.Objects(manifests)
	for i := 0; i < len(objects) && err == nil; i++ {
		err = eventually(ctx, func() error { return c.Client.Create(ctx, objects[i]) })
	}
	return err
}
