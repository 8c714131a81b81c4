package rules_test

import (
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/nodegate/nodegate/internal/rules"
)

// Few names, so that findings often share an identity.
var anyFindings = rapid.SliceOfN(rapid.Custom(func(t *rapid.T) rules.Finding {
	return rules.Finding{
		Rule:     rapid.SampledFrom([]string{"x.a", "x.b"}).Draw(t, "rule"),
		Subject:  rapid.SampledFrom([]string{"", "key"}).Draw(t, "subject"),
		Severity: rapid.SampledFrom([]rules.Severity{rules.Deny, rules.Deny, rules.Warn}).Draw(t, "severity"),
		Problem:  rapid.StringN(0, 2, -1).Draw(t, "problem"),
		Excess:   rapid.IntRange(0, 3).Draw(t, "excess"),
	}
}), 0, 6)

const examples = 500

// excused tries every way to pair each new denial with an old one that was no smaller.
func excused(after, before []rules.Finding) bool {
	if len(after) == 0 {
		return true
	}
	for i, old := range before {
		if old.Rule == after[0].Rule && old.Subject == after[0].Subject && old.Excess >= after[0].Excess &&
			excused(after[1:], slices.Concat(before[:i], before[i+1:])) {
			return true
		}
	}
	return false
}

var _ = Describe("ratcheting", func() {
	It("denies an update exactly when it adds or grows a denial", func() {
		denied := map[bool]int{}
		for seed := range examples * 4 {
			before, after := rules.Result{Findings: anyFindings.Example(2 * seed)}, rules.Result{Findings: anyFindings.Example(2*seed + 1)}
			got := after.Ratchet(before).Verdict() == rules.Deny
			Expect(got).To(Equal(!excused(after.Denials(), before.Denials())), "seed %d", seed)
			denied[got]++
		}
		Expect(denied).To(HaveLen(2))
	})

	It("allows an update that reorders, rewords, reduces and removes denials", func() {
		for seed := range examples {
			before := anyFindings.Example(seed)
			after := slices.Clone(before[min(seed%2, len(before)):])
			slices.Reverse(after)
			for i := range after {
				after[i].Problem, after[i].Excess = "Reworded", max(0, after[i].Excess-i%2)
			}
			Expect(rules.Result{Findings: after}.Ratchet(rules.Result{Findings: before}).Denials()).To(BeEmpty(), "seed %d", seed)
		}
	})

	It("keeps an old denial as a warning, and leaves its input alone", func() {
		result := rules.Result{Findings: []rules.Finding{{Rule: "x.a", Severity: rules.Deny, Problem: "Bad"}}}
		Expect(result.Ratchet(result).Findings).To(Equal([]rules.Finding{{Rule: "x.a", Severity: rules.Warn, Problem: "Bad"}}))
		Expect(result.Verdict()).To(Equal(rules.Deny))
	})
})
