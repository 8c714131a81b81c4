package operator

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestGCPercent(t *testing.T) {
	for liveMiB, want := range map[uint64]int{0: 100, 16: 100, 32: 50, 64: 25, 4096: 25} {
		NewWithT(t).Expect(gcPercent(liveMiB<<20)).To(Equal(want), "%d MiB live", liveMiB)
	}
}
