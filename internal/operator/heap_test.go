package operator

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestGCPercent(t *testing.T) {
	for _, c := range []struct {
		liveMiB        uint64
		calm, bursting int
	}{{0, 100, 300}, {16, 100, 300}, {32, 50, 100}, {56, 28, 28}, {64, 25, 25}, {4096, 25, 25}} {
		g := NewWithT(t)
		g.Expect(gcPercent(c.liveMiB<<20, false)).To(Equal(c.calm), "%d MiB live", c.liveMiB)
		g.Expect(gcPercent(c.liveMiB<<20, true)).To(Equal(c.bursting), "%d MiB live, in a burst", c.liveMiB)
	}
}
