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

	It("gives an absent peer a row, and no ratio", func(ctx SpecContext) {
		results, err := interleave(ctx, 1, []contender{scripted("a", nil, 10), {name: "b", absent: true}})
		Expect(err).NotTo(HaveOccurred())
		var table strings.Builder
		Expect(writeTable(&table, results)).To(Succeed())
		Expect(table.String()).To(HaveSuffix("| a   | 10     |\n| b   | absent |\n"))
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

var _ = DescribeTable("the judge of gator",
	func(stdout string, exitCode int, want OmegaMatcher) {
		Expect(manifests{count: 2, faulty: []string{"bad"}}.judgeGator([]byte(stdout), exitCode)).To(want)
	},
	Entry("accepts the planted fault", `[{"violatingObject":{"metadata":{"name":"bad"}}}]`, 1, Succeed()),
	Entry("refuses a missed fault", `null`, 0, MatchError("exit code 0, want 1")),
	Entry("refuses another's denial", `[{"violatingObject":{"metadata":{"name":"ok"}}}]`, 1, MatchError("it denied [ok], want [bad]")),
)

var _ = Describe("the command line", func() {
	It("chooses cases by whole parts of their names", func() {
		chosen, err := choose(allCases(), []string{"status/1", "headline"})
		Expect(err).NotTo(HaveOccurred())
		var names []string
		for _, c := range chosen {
			names = append(names, c.name)
		}
		Expect(names).To(Equal(append([]string{"status/1/shared", "status/1/distinct"}, headline...)))
		Expect(choose(allCases(), []string{"stat"})).Error().To(MatchError(HavePrefix(`there is no case "stat"`)))
	})

	It("refuses a peer without its rules", func() {
		env := map[string]string{"GATOR_BIN": "gator"}
		_, err := findPeers(GinkgoWriter, func(name string) string { return env[name] })
		Expect(err).To(MatchError(HavePrefix("gator needs a file in GATEKEEPER_RULES")))
	})
})
