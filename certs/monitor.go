package certs

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

const (
	askInterval = time.Minute
	// While there is a problem, somebody may be waiting on the answer.
	troubledInterval = 5 * time.Second
)

// Monitor says why the Certificate behind a Reloader's files is not ready. It polls,
// since a watch would need cert-manager's CRDs to exist.
type Monitor struct {
	files  *Reloader
	reader client.Reader
	key    client.ObjectKey
	// ready has no series until there is an answer.
	ready   *prometheus.GaugeVec
	problem atomic.Pointer[Problem]
}

// NewMonitor takes a manager's GetAPIReader.
func NewMonitor(files *Reloader, reader client.Reader, key client.ObjectKey, metrics prometheus.Registerer) *Monitor {
	return &Monitor{files: files, reader: reader, key: key, ready: promauto.With(metrics).NewGaugeVec(prometheus.GaugeOpts{
		Name: "nodegate_certificate_ready", Help: "1 while cert-manager's Certificate is ready and not overdue for renewal.",
	}, nil)}
}

// Start polls until the context ends.
func (m *Monitor) Start(ctx context.Context) error {
	for {
		m.ask(ctx)
		interval := askInterval
		if m.problem.Load() != nil || m.files.Ready(nil) != nil {
			interval = troubledInterval
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(interval):
		}
	}
}

// NeedLeaderElection is false because each replica explains its own readiness.
func (*Monitor) NeedLeaderElection() bool { return false }

func (m *Monitor) ask(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, askInterval)
	defer cancel()
	problem, err := Explain(ctx, m.reader, m.key)
	if err != nil {
		log.FromContext(ctx).Error(err, "Cannot tell the state of the webhooks' Certificate")
		return
	}
	last := m.problem.Swap(problem)
	if problem == nil {
		m.ready.WithLabelValues().Set(1)
		return
	}
	m.ready.WithLabelValues().Set(0)
	if last == nil || *last != *problem {
		log.FromContext(ctx).Error(errors.New(problem.String()), "The webhooks' Certificate needs attention")
	}
}

// Ready is the Reloader's check, with the cause added. A pair that still serves keeps it passing.
func (m *Monitor) Ready(request *http.Request) error {
	err := m.files.Ready(request)
	if problem := m.problem.Load(); err != nil && problem != nil {
		return fmt.Errorf("%w\n%s", err, problem)
	}
	return err
}
