//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/karpenter"
	"github.com/nodegate/nodegate/test/controlplane"
)

const (
	badRule = "tags.reserved-prefix"
	writers = 4
	pause   = 100 * time.Millisecond
)

type tally struct {
	allowed, denied int
	// admitted counts the bad objects that got in.
	admitted int
	failures []string
}

func (t tally) String() string {
	return fmt.Sprintf("%d good allowed, %d bad denied, %d bad admitted, %d failed", t.allowed, t.denied, t.admitted, len(t.failures))
}

// sample is a good and a bad object of one kind.
type sample struct {
	good, bad client.Object
	list      client.ObjectList
}

func launchClasses() sample {
	return sample{working, controlplane.Unlaunchable(working), &v1alpha1.LaunchClassList{}}
}

func nodeClasses() sample {
	return sample{asNodeClass(working), asNodeClass(controlplane.Unlaunchable(working)), &karpenter.EC2NodeClassList{}}
}

// load sends good and bad classes through the API server. No request is retried.
type load struct {
	samples []sample
	cancel  func()
	running sync.WaitGroup

	mu    sync.Mutex
	tally tally
}

func startLoad(samples []sample) *load {
	l := &load{samples: samples}
	var until context.Context
	until, l.cancel = context.WithCancel(ctx)
	for i := range writers {
		l.running.Go(func() { wait.JitterUntil(func() { l.send(samples[i%len(samples)]) }, pause, 1, true, until.Done()) })
	}
	return l
}

func createCopy(object client.Object, opts ...client.CreateOption) error {
	return cluster.Client.Create(ctx, object.DeepCopyObject().(client.Object), opts...)
}

func (l *load) send(s sample) {
	good, bad := createCopy(s.good, client.DryRunAll), createCopy(s.bad)
	l.mu.Lock()
	defer l.mu.Unlock()
	if good == nil {
		l.tally.allowed++
	} else {
		l.tally.failures = append(l.tally.failures, good.Error())
	}
	switch {
	case bad == nil:
		l.tally.admitted++
	case apierrors.IsInvalid(bad) && strings.Contains(bad.Error(), badRule):
		l.tally.denied++
	default:
		l.tally.failures = append(l.tally.failures, bad.Error())
	}
}

func (l *load) read() tally {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.tally
}

// flows waits until more requests of both sorts have had the right answer.
func (l *load) flows() {
	GinkgoHelper()
	before := l.read()
	Eventually(l.read).Should(Satisfy(func(now tally) bool { return now.allowed >= before.allowed+10 && now.denied >= before.denied+10 }))
}

// handshake sends bursts until the API server has had to open a connection to each replica,
// since the ones that it keeps never see a new certificate. It keeps 25 for each webhook, so a burst is of one kind.
func (l *load) handshake() {
	GinkgoHelper()
	before := routing.opened()
	Eventually(func() int {
		var burst sync.WaitGroup
		for range 60 {
			burst.Go(func() { l.send(l.samples[0]) })
		}
		burst.Wait()
		return routing.opened() - before
	}).Should(BeNumerically(">=", len(replicas.pods)))
}

func (l *load) expectNoFailure() {
	GinkgoHelper()
	l.flows()
	Expect(l.read().failures).To(BeEmpty())
}

func (l *load) stop() tally {
	l.cancel()
	l.running.Wait()
	return l.read()
}
