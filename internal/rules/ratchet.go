package rules

import "slices"

// Ratchet turns into a warning each denial that the object had before an
// update, so that a bad object can still be edited, and mended step by step.
func (r Result) Ratchet(before Result) Result {
	type identity struct{ policy, rule, subject string }
	tolerated := map[identity][]int{}
	for _, f := range before.Denials() {
		id := identity{f.Policy, f.Rule, f.Subject}
		tolerated[id] = append(tolerated[id], f.Excess)
	}
	for _, excesses := range tolerated {
		slices.Sort(excesses)
	}
	return r.Soften(func(f Finding) bool {
		id := identity{f.Policy, f.Rule, f.Subject}
		excesses := tolerated[id]
		// Each old denial excuses one new one, so copying a bad term is still refused.
		i, _ := slices.BinarySearch(excesses, f.Excess)
		if i == len(excesses) {
			return false
		}
		tolerated[id] = slices.Delete(excesses, i, i+1)
		return true
	})
}

// Soften turns the denials that match into warnings.
func (r Result) Soften(match func(Finding) bool) Result {
	if r.Verdict() != Deny {
		return r
	}
	r.Findings = slices.Clone(r.Findings)
	for i, f := range r.Findings {
		if f.Severity == Deny && match(f) {
			r.Findings[i].Severity = Warn
		}
	}
	return r
}
