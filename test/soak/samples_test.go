package main

import (
	"io"
	"testing"

	. "github.com/onsi/gomega"
)

func TestJudge(t *testing.T) {
	verdict := func(change func(i int, s *sample)) error {
		taken := make([]sample, samples)
		for i := range taken {
			taken[i] = sample{heap: 20, resident: 100, goroutines: 800, series: 300}
			change(i, &taken[i])
		}
		return judge(io.Discard, taken)
	}
	g := NewWithT(t)
	g.Expect(verdict(func(i int, s *sample) { s.heap += float64(min(i, samples/4)) })).To(Succeed(), "a warm-up")
	g.Expect(verdict(func(i int, s *sample) { s.heap += float64(100 * (i / (samples - 1))) })).To(Succeed(), "a spike")
	g.Expect(verdict(func(i int, s *sample) { s.heap += float64(i) / 4 })).To(MatchError("live heap MiB grew by more than 10%"))
	g.Expect(verdict(func(i int, s *sample) { s.goroutines += float64(i) })).To(MatchError("goroutines grew by more than 2%"))
}
