// Package leader lets one replica at a time run the controllers. Under controller-runtime's
// own election a lost lease ends the process, webhooks included. Here it pauses the
// controllers, and the replica stands again.
package leader

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/leaderelection"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
	lease "sigs.k8s.io/controller-runtime/pkg/leaderelection"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

const (
	leaseName     = "nodegate"
	leaseDuration = 15 * time.Second
	renewDeadline = 10 * time.Second
	retryPeriod   = 2 * time.Second
)

// Options are the flags of the election.
type Options struct {
	// Elect is false for a replica that leads unopposed.
	Elect bool
	// Namespace holds the Lease. It defaults to the pod's.
	Namespace string
}

// Elector campaigns for the lease for as long as its manager runs.
type Elector struct {
	// lock is nil without an election.
	lock     resourcelock.Interface
	resigned context.Context
	// Resign stops leading for good, and hands the lease on.
	Resign func()

	mu sync.Mutex
	// term ends with the leadership, and is nil before the first.
	term context.Context
	// elected is closed and replaced at the start of each term.
	elected chan struct{}
}

// New adds an Elector to a manager that holds no election of its own.
func New(mgr manager.Manager, opts Options, metrics prometheus.Registerer) (*Elector, error) {
	lock, err := lease.NewResourceLock(rest.CopyConfig(mgr.GetConfig()), mgr, lease.Options{
		LeaderElection: opts.Elect, LeaderElectionID: leaseName, LeaderElectionNamespace: opts.Namespace, RenewDeadline: renewDeadline,
	})
	if err != nil {
		return nil, fmt.Errorf("outside a pod, --leader-elect needs --leader-election-namespace: %w", err)
	}
	e := &Elector{lock: lock, elected: make(chan struct{})}
	e.resigned, e.Resign = context.WithCancel(context.Background())
	gauge := prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: "nodegate_leader", Help: "1 on the replica that runs the controllers."}, func() float64 {
		if leading, _ := e.leading(); leading {
			return 1
		}
		return 0
	})
	if err := metrics.Register(gauge); err != nil {
		return nil, err
	}
	return e, mgr.Add(e)
}

// NeedLeaderElection is false because every replica stands.
func (*Elector) NeedLeaderElection() bool { return false }

// Start campaigns until the context ends, or until Resign.
func (e *Elector) Start(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(e.resigned, cancel)()
	if e.lock == nil {
		e.begin(ctx)
		<-ctx.Done()
		return nil
	}
	for ctx.Err() == nil {
		campaign, err := leaderelection.NewLeaderElector(leaderelection.LeaderElectionConfig{
			Name: leaseName, Lock: e.lock, LeaseDuration: leaseDuration, RenewDeadline: renewDeadline, RetryPeriod: retryPeriod,
			Callbacks: leaderelection.LeaderCallbacks{OnStartedLeading: e.begin, OnStoppedLeading: func() {}},
		})
		if err != nil {
			return err
		}
		if campaign.Run(ctx); ctx.Err() == nil {
			log.FromContext(ctx).Info("Lost the lease: the controllers pause, and the webhooks go on")
		}
	}
	if err := e.release(context.WithoutCancel(ctx)); err != nil {
		log.FromContext(ctx).Info("Cannot release the lease, which will expire", "cause", err.Error())
	}
	return nil
}

// release stands in for client-go's ReleaseOnCancel, which also runs after a failed
// renewal, and then clears the lease even if another replica has taken it.
func (e *Elector) release(ctx context.Context) error {
	record, _, err := e.lock.Get(ctx)
	if err != nil || record.HolderIdentity != e.lock.Identity() {
		return err
	}
	record.HolderIdentity = ""
	return e.lock.Update(ctx, *record)
}

func (e *Elector) begin(term context.Context) {
	e.mu.Lock()
	defer e.mu.Unlock()
	close(e.elected)
	e.term, e.elected = term, make(chan struct{})
}

func (e *Elector) leading() (now bool, nextTerm <-chan struct{}) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.term != nil && e.term.Err() == nil, e.elected
}
