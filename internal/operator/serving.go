package operator

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/nodegate/nodegate/certs"
	"github.com/nodegate/nodegate/controllers/leader"
)

func (o Options) tlsOptions() []func(*tls.Config) {
	if o.HTTP2 {
		return nil
	}
	return []func(*tls.Config){func(c *tls.Config) { c.NextProtos = []string{"http/1.1"} }}
}

// addWebhookServer adds the server with its certificate and readiness checks. None of them asks AWS or the API server.
func addWebhookServer(mgr manager.Manager, server *drainingServer, opts Options) error {
	folder := cmp.Or(opts.Webhook.CertDir, filepath.Join(os.TempDir(), "k8s-webhook-server", "serving-certs"))
	files := certs.NewReloader(filepath.Join(folder, opts.Webhook.CertName), filepath.Join(folder, opts.Webhook.KeyName), clock.RealClock{}, metrics.Registry)
	opts.Webhook.TLSOpts = slices.Concat(opts.tlsOptions(), []func(*tls.Config){func(c *tls.Config) { c.GetCertificate = files.GetCertificate }})
	server.Server = webhook.NewServer(opts.Webhook)

	err, certificateReady := mgr.Add(files), files.Ready
	if opts.Certificate.Name != "" {
		monitor := certs.NewMonitor(files, mgr.GetAPIReader(), opts.Certificate, metrics.Registry)
		err, certificateReady = errors.Join(err, mgr.Add(monitor)), monitor.Ready
	}
	return errors.Join(err, mgr.Add(server),
		mgr.AddReadyzCheck("certificate", certificateReady),
		mgr.AddReadyzCheck("webhooks", server.StartedChecker()),
	)
}

// serve runs the manager beyond the end of the context: the lease goes at once, the webhooks after the drain.
func serve(ctx context.Context, mgr manager.Manager, server *drainingServer, elector *leader.Elector, opts Options) error {
	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	defer context.AfterFunc(ctx, func() {
		elector.Resign()
		server.drain(running, opts.ShutdownDelay)
		stop()
	})()
	return mgr.Start(running)
}
