package main

import (
	"context"
	"errors"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestBench(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Benchmark harness")
}

var _ = Describe("a comparison", func() {
	var calls []string
	BeforeEach(func() { calls = nil })

	scripted := func(name string, verdict error, values ...float64) contender {
		return contender{
			name:   name,
			verify: func(context.Context) error { return verdict },
			round: func(context.Context) (sample, error) {
				calls = append(calls, name)
				value := values[0]
				values = values[1:]
				return sample{{"ms", value}}, nil
			},
		}
	}

	It("takes turns, and pairs the rounds in its ratios", func(ctx SpecContext) {
		results, err := interleave(ctx, 3, []contender{scripted("a", nil, 10, 1000, 30), scripted("b", nil, 40, 500, 10)})
		Expect(err).NotTo(HaveOccurred())
		Expect(calls).To(Equal([]string{"a", "b", "b", "a", "a", "b"}))

		var table strings.Builder
		Expect(writeTable(&table, results)).To(Succeed())
		Expect(table.String()).To(Equal(`|       | ms         |
| ---   | ---        |
| a     | 30         |
| b     | 40         |
| a / b | 2 (0.25-3) |
`))
	})

	It("times nobody when a contender's verdicts are wrong", func(ctx SpecContext) {
		_, err := interleave(ctx, 1, []contender{scripted("a", nil, 1), scripted("b", errors.New("allowed a fault"), 1)})
		Expect(err).To(MatchError("b: allowed a fault"))
		Expect(calls).To(BeEmpty())
	})
})

var _ = DescribeTable("the judge of check",
	func(stdout string, exitCode int, want OmegaMatcher) {
		Expect(manifests{count: 2, faulty: []string{"bad"}}.judgeCheck([]byte(stdout), exitCode)).To(want)
	},
	Entry("accepts the planted fault", `{"results":[{"name":"ok","verdict":"warn"},{"name":"bad","verdict":"deny"}]}`, 1, Succeed()),
	Entry("refuses a false denial", `{"results":[{"name":"ok","verdict":"deny"},{"name":"bad","verdict":"deny"}]}`, 1,
		MatchError("of 2 results it denied [ok bad], want [bad] of 2")),
	Entry("refuses a skipped manifest", `{"results":[{"name":"bad","verdict":"deny"}]}`, 1,
		MatchError("of 1 results it denied [bad], want [bad] of 2")),
	Entry("refuses a failed run", ``, 2, MatchError("exit code 2, want 1")),
)
