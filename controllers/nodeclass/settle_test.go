package nodeclass_test

import (
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	runtimemetrics "sigs.k8s.io/controller-runtime/pkg/metrics"
)

// steppedClock jumps only between reconciles. One that saw both sides of a jump would date a
// failure before it, or cache an old answer for the new round, and no later tick would mend that.
type steppedClock struct {
	mu  sync.RWMutex
	now time.Time
}

func (c *steppedClock) Now() time.Time {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.now
}

func (c *steppedClock) Since(then time.Time) time.Duration { return c.Now().Sub(then) }

func (c *steppedClock) Step(by time.Duration) {
	GinkgoHelper()
	Eventually(func(g Gomega) {
		c.mu.Lock()
		defer c.mu.Unlock()
		g.Expect(activeReconciles()).To(BeZero())
		c.now = c.now.Add(by)
	}).Should(Succeed())
}

func activeReconciles() (count float64, err error) {
	families, err := runtimemetrics.Registry.Gather()
	for _, family := range families {
		if family.GetName() == "controller_runtime_active_workers" {
			for _, series := range family.GetMetric() {
				count += series.GetGauge().GetValue()
			}
		}
	}
	return count, err
}

// listed counts objects in the API server's own cache, from which a new manager takes its first list.
func listed(list client.ObjectList) (int, error) {
	err := cluster.Client.List(ctx, list, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: "0"}})
	return meta.LenList(list), err
}

// deleteAll leaves the next spec's manager nothing of a kind to find.
func deleteAll(object client.Object, list client.ObjectList) {
	GinkgoHelper()
	// A report that the stopped manager had already sent can arrive after the first delete.
	Eventually(func() (int, error) {
		if err := cluster.Client.DeleteAllOf(ctx, object); err != nil {
			return 0, err
		}
		return listed(list)
	}).Should(BeZero())
}
