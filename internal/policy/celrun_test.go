package policy

import (
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/internal/rules"
)

// The clock in a synctest bubble moves only by these sleeps.
func TestEachPolicyHasItsOwnTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, c := NewWithT(t), &celRun{}
		runsOut := func(spent ...time.Duration) bool {
			defer c.endPolicy()
			for _, onRule := range spent {
				c.startClock()
				time.Sleep(onRule)
			}
			synctest.Wait()
			return c.deadline.Err() != nil
		}
		const most = policyTimeLimit - time.Millisecond
		g.Expect([]bool{runsOut(most), runsOut(most), runsOut(most, most), runsOut(most)}).To(Equal([]bool{false, false, true, false}))
	})
}

var _ = It("gives each policy a cost budget of its own", func() {
	const costly = "expression: \"lists.range(200000).distinct() == []\", message: m"
	set := setOf(`custom: [{name: a, `+costly+`}, {name: b, `+costly+`}, {name: c, `+costly+`}]`, `custom: [{name: d, expression: "true", message: m}]`)
	Expect(set.Judge(class(""), rules.Result{}, now)).To(say("passed the cost limit", "passed the cost limit", "used up its cost budget"))
})
