// Package launch asks EC2, by dry runs, whether a node class's nodes would be
// allowed to launch. Dry runs are slow by design, so they run in the background.
package launch

import (
	"context"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/clock"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/cloud"
	"github.com/nodegate/nodegate/internal/karpenter"
	"github.com/nodegate/nodegate/internal/nodeclass"
)

const (
	verdictLife = 30 * time.Minute
	retryAfter  = 30 * time.Second
	// Renewals go one at a time, so a new or edited class never queues behind all of them.
	concurrentChecks, concurrentRenewals = 4, 1
)

// Class is a node class to check.
type Class struct {
	Object metav1.Object
	Spec   *v1alpha1.NodeClassSpec
	// Pools are the NodePools that use the class, in a fixed order.
	Pools []karpenter.NodePool
}

// Checker holds one verdict for each class of one kind.
type Checker struct {
	cloud       *cloud.Client
	clusterName string
	clock       clock.PassiveClock
	arrived     func(class string)

	checks, renewals chan struct{}

	mu      sync.Mutex
	byClass map[string]*entry
}

type entry struct {
	inputs  string
	verdict nodeclass.LaunchVerdict
	// cancel is set while dry runs are under way.
	cancel context.CancelFunc
}

// NewChecker calls arrived with a class's name whenever it has a new verdict on it.
func NewChecker(aws *cloud.Client, clusterName string, clock clock.PassiveClock, arrived func(class string)) *Checker {
	return &Checker{
		cloud: aws, clusterName: clusterName, clock: clock, arrived: arrived, byClass: map[string]*entry{},
		checks: make(chan struct{}, concurrentChecks), renewals: make(chan struct{}, concurrentRenewals),
	}
}

// Verdict never waits. Where the cached verdict is missing, old or about other
// inputs, it starts dry runs, which outlive the call and end with the context.
func (c *Checker) Verdict(ctx context.Context, class Class, resolution *nodeclass.Resolution) nodeclass.LaunchVerdict {
	if !resolution.Complete() {
		return nodeclass.LaunchVerdict{Pending: true}
	}
	name, attempt := class.Object.GetName(), newAttempt(class, resolution, c.clusterName)
	inputs := attempt.digest()

	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.byClass[name]
	switch {
	case e == nil || e.inputs != inputs:
		c.drop(name)
		e = &entry{inputs: inputs, verdict: nodeclass.LaunchVerdict{Pending: true}}
		c.byClass[name] = e
		c.start(ctx, e, attempt, c.checks)
	case e.cancel == nil && !c.clock.Now().Before(e.verdict.Expires):
		// The old verdict stands, with nothing to wake for, until its renewal arrives.
		e.verdict.Expires = time.Time{}
		c.start(ctx, e, attempt, c.renewals)
	}
	return e.verdict
}

// Waive gives a class the verdict of a check that is off, and makes no dry run.
func (c *Checker) Waive(class string) nodeclass.LaunchVerdict {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.drop(class)
	c.byClass[class] = &entry{verdict: nodeclass.LaunchWaived}
	return nodeclass.LaunchWaived
}

func (c *Checker) start(ctx context.Context, e *entry, attempt *attempt, turns chan struct{}) {
	ctx, cancel := context.WithCancel(ctx)
	e.cancel = cancel
	go func() {
		defer cancel()
		select {
		case turns <- struct{}{}:
			defer func() { <-turns }()
		case <-ctx.Done():
			return
		}
		outcome, life := attempt.run(ctx, c.cloud)
		if ctx.Err() != nil {
			return
		}
		outcome.Expires = c.clock.Now().Add(life)
		c.mu.Lock()
		e.verdict, e.cancel = nodeclass.LaunchVerdict{Outcome: outcome}, nil
		c.mu.Unlock()
		c.arrived(attempt.Object.GetName())
	}()
}

// Forget drops a class's verdict, and stops its dry runs.
func (c *Checker) Forget(class string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.drop(class)
}

func (c *Checker) drop(class string) {
	if e := c.byClass[class]; e != nil && e.cancel != nil {
		e.cancel()
	}
	delete(c.byClass, class)
}

// Len counts the classes that have a verdict or wait for one.
func (c *Checker) Len() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.byClass)
}
