package certs

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// Polling follows every way in which files are replaced, and a folder that does not exist yet.
const reloadInterval = time.Second

// Reloader serves the last good pair from two files. Unlike controller-runtime's
// watcher, it waits for missing files and refuses a pair that is out of date.
type Reloader struct {
	certFile, keyFile string
	clock             clock.PassiveClock
	expires, failing  prometheus.Gauge

	mu   sync.RWMutex
	pair *tls.Certificate
	// problem is that of the files as last read.
	problem *Problem
}

// NewReloader reads nothing until Start or Reload.
func NewReloader(certFile, keyFile string, clock clock.PassiveClock, metrics prometheus.Registerer) *Reloader {
	return &Reloader{
		certFile: certFile, keyFile: keyFile, clock: clock,
		problem: &Problem{"the certificate has not been read yet", "wait"},
		expires: promauto.With(metrics).NewGauge(prometheus.GaugeOpts{
			Name: "nodegate_certificate_expiration_timestamp_seconds", Help: "When the webhooks' certificate in use expires, or 0 without one.",
		}),
		failing: promauto.With(metrics).NewGauge(prometheus.GaugeOpts{
			Name: "nodegate_certificate_reload_failing", Help: "1 while the certificate's files hold no pair that can serve.",
		}),
	}
}

// Start reloads until the context ends.
func (r *Reloader) Start(ctx context.Context) error {
	wait.UntilWithContext(ctx, r.Reload, reloadInterval)
	return nil
}

// NeedLeaderElection is false because every replica serves admission.
func (*Reloader) NeedLeaderElection() bool { return false }

// Reload reads the files once, and logs what has changed.
func (r *Reloader) Reload(ctx context.Context) {
	pair, problem := r.read()
	r.mu.Lock()
	defer r.mu.Unlock()
	if problem != nil {
		if r.problem == nil || *r.problem != *problem {
			log.FromContext(ctx).Error(errors.New(problem.String()), "Cannot load the webhooks' certificate", "keepingLast", r.pair != nil)
		}
		r.problem = problem
		r.failing.Set(1)
		return
	}
	if r.problem != nil || !r.pair.Leaf.Equal(pair.Leaf) {
		log.FromContext(ctx).Info("Loaded the webhooks' certificate", "serial", pair.Leaf.SerialNumber.Text(16), "expires", pair.Leaf.NotAfter)
	}
	r.pair, r.problem = pair, nil
	r.failing.Set(0)
	r.expires.Set(float64(pair.Leaf.NotAfter.Unix()))
}

func (r *Reloader) read() (*tls.Certificate, *Problem) {
	certPEM, err := os.ReadFile(r.certFile)
	var keyPEM []byte
	if err == nil {
		keyPEM, err = os.ReadFile(r.keyFile)
	}
	if err != nil {
		return nil, &Problem{"cannot " + err.Error(), "see that the certificate is issued, and its Secret mounted at --webhook-cert-path"}
	}
	return Parse(certPEM, keyPEM, r.clock.Now())
}

// GetCertificate is for a tls.Config. It offers even an expired pair, so that the caller's error names the expiry.
func (r *Reloader) GetCertificate(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	if r.pair == nil {
		return nil, errors.New(r.problem.String())
	}
	return r.pair, nil
}

// Ready is a readiness check: there is a pair, and it is in date.
func (r *Reloader) Ready(*http.Request) error {
	pair, err := r.GetCertificate(nil)
	if err != nil {
		return err
	}
	if problem := checkDates(pair.Leaf, r.clock.Now()); problem != nil {
		return errors.New(problem.String())
	}
	return nil
}
