package nodeclass

import (
	"context"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

const alarmResolution = 250 * time.Millisecond

// alarms wakes a class when its status is due to change without any edit: an answer
// expires, an AMI is deprecated, or the cluster is upgraded. Unlike RequeueAfter, it
// wakes all that are due in one go, so their lookups share calls, and an error does not cancel it.
type alarms struct {
	clock      clock.PassiveClock
	kubernetes func() *version.Version

	mu     sync.Mutex
	byName map[string]alarm
	queue  workqueue.TypedInterface[reconcile.Request]
}

type alarm struct {
	// due is zero for never.
	due        time.Time
	kubernetes string
}

func newAlarms(clock clock.PassiveClock, kubernetes func() *version.Version) *alarms {
	return &alarms{clock: clock, kubernetes: kubernetes, byName: map[string]alarm{}}
}

// set replaces the class's alarm. It rings once: at due, or when the cluster leaves the given version.
func (a *alarms) set(name string, due time.Time, kubernetes *version.Version) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.byName[name] = alarm{due, kubernetes.String()}
}

func (a *alarms) clear(name string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.byName, name)
}

// Start makes alarms a source of its controller's work.
func (a *alarms) Start(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
	a.queue = queue
	go wait.UntilWithContext(ctx, func(context.Context) { a.ring() }, alarmResolution)
	return nil
}

// wake reconciles a class now. It is for work that a reconcile began, so Start has run.
func (a *alarms) wake(name string) {
	a.queue.Add(requestFor(name))
}

func requestFor(name string) reconcile.Request {
	return reconcile.Request{NamespacedName: types.NamespacedName{Name: name}}
}

func (a *alarms) ring() {
	now, kubernetes := a.clock.Now(), a.kubernetes().String()
	a.mu.Lock()
	defer a.mu.Unlock()
	for name, alarm := range a.byName {
		if alarm.kubernetes != kubernetes || (!alarm.due.IsZero() && !now.Before(alarm.due)) {
			delete(a.byName, name)
			a.wake(name)
		}
	}
}
