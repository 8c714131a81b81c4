package leader

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

type electorKey struct{}

// Await returns true as soon as this replica leads, and false if the context ends first.
// Outside what an Elector's Manager runs, there is nothing to wait for.
func Await(ctx context.Context) bool {
	e, elects := ctx.Value(electorKey{}).(*Elector)
	if !elects {
		return true
	}
	for {
		leading, nextTerm := e.leading()
		if leading {
			return true
		}
		select {
		case <-nextTerm:
		case <-ctx.Done():
			return false
		}
	}
}

// Only pauses a reconciler between terms. Its queue goes on gathering changes, each object once.
// A reconcile under way finishes: its write names a resource version, so it cannot undo a newer one.
func Only[Request comparable](r reconcile.TypedReconciler[Request]) reconcile.TypedReconciler[Request] {
	return reconcile.TypedFunc[Request](func(ctx context.Context, request Request) (reconcile.Result, error) {
		if !Await(ctx) {
			return reconcile.Result{}, nil
		}
		return r.Reconcile(ctx, request)
	})
}

// Manager is mgr for setting up controllers, which start with the first term.
func (e *Elector) Manager(mgr manager.Manager) manager.Manager { return gatedManager{mgr, e} }

type gatedManager struct {
	manager.Manager
	elector *Elector
}

func (m gatedManager) Add(runnable manager.Runnable) error {
	return m.Manager.Add(manager.RunnableFunc(func(ctx context.Context) error {
		if ctx = context.WithValue(ctx, electorKey{}, m.elector); !Await(ctx) {
			return nil
		}
		return runnable.Start(ctx)
	}))
}

// Registerer is for the controllers' metrics, which go stale in a pause and are then withheld.
func (e *Elector) Registerer(metrics prometheus.Registerer) prometheus.Registerer {
	return gatedRegisterer{metrics, e}
}

type gatedRegisterer struct {
	prometheus.Registerer
	elector *Elector
}

func (r gatedRegisterer) Register(collector prometheus.Collector) error {
	return r.Registerer.Register(gatedCollector{collector, r.elector})
}

func (r gatedRegisterer) MustRegister(collectors ...prometheus.Collector) {
	for _, collector := range collectors {
		r.Registerer.MustRegister(gatedCollector{collector, r.elector})
	}
}

type gatedCollector struct {
	prometheus.Collector
	elector *Elector
}

func (c gatedCollector) Collect(out chan<- prometheus.Metric) {
	if leading, _ := c.elector.leading(); leading {
		c.Collector.Collect(out)
	}
}
