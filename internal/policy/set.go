package policy

import (
	"cmp"
	"slices"
	"time"

	"github.com/nodegate/nodegate/internal/rules"
)

// Set is the policies in force. It never changes, and nil is the empty set.
type Set struct{ byName []*Policy }

// NewSet combines policies. Their order makes no difference.
func NewSet(policies ...*Policy) *Set {
	if len(policies) == 0 {
		return nil
	}
	return &Set{slices.SortedStableFunc(slices.Values(policies), func(a, b *Policy) int { return cmp.Compare(a.Name, b.Name) })}
}

// Named is nil where the set has no such policy.
func (s *Set) Named(name string) *Policy {
	i, found := slices.BinarySearchFunc(s.all(), name, func(p *Policy, name string) int { return cmp.Compare(p.Name, name) })
	if !found {
		return nil
	}
	return s.byName[i]
}

func (s *Set) all() []*Policy {
	if s == nil {
		return nil
	}
	return s.byName
}

// Judge applies the policies to what the built-in rules found, and adds the findings of their own rules.
func (s *Set) Judge(o Object, builtin rules.Result, now time.Time) rules.Result {
	if s == nil {
		return builtin
	}
	result := s.Modes(o, builtin, now)
	r := &run{Object: o, now: now}
	for _, p := range s.byName {
		if o.fits(&p.spec.Match) {
			r.judge(p, &result)
		}
	}
	return result.Sorted()
}

// Modes applies only the modes and exceptions of built-in rules. Of the policies that speak of a rule, the strictest wins.
func (s *Set) Modes(o Object, builtin rules.Result, now time.Time) rules.Result {
	if s == nil {
		return builtin
	}
	rulings := map[string]ruling{}
	strictest := func(id string) ruling {
		best, known := rulings[id]
		for i := 0; !known && i < len(s.byName); i++ {
			if p := s.byName[i]; o.fits(&p.spec.Match) {
				if r := p.ruling(&o, id, "", now); r.strictness > best.strictness {
					best = r
				}
			}
		}
		rulings[id] = best
		return best
	}
	result := rules.Result{Audited: slices.Clone(builtin.Audited)}
	for _, f := range builtin.Findings {
		if r := strictest(f.Rule); r.strictness == unsaid {
			result.Findings = append(result.Findings, f)
		} else {
			f.BuiltIn, f.Severity = f.Severity, rules.Allow
			r.file(&result, f)
		}
	}
	for _, f := range builtin.NotChecked {
		if strictest(f.Rule).strictness != off {
			result.NotChecked = append(result.NotChecked, f)
		}
	}
	return result.Sorted()
}

// run is one object on its way through the policies.
type run struct {
	Object
	now time.Time
	cel celRun
}

func (r *run) judge(p *Policy, result *rules.Result) {
	defer r.cel.endPolicy()
	for i := range p.rules {
		rule := &p.rules[i]
		if rule.check == nil || !slices.Contains(rule.kinds, r.kind) {
			continue
		}
		ruling := p.ruling(&r.Object, rule.id, p.Mode(), r.now)
		if ruling.strictness == off || (r.Admitting && ruling.strictness < warned) {
			continue
		}
		for _, f := range rule.check(r) {
			f.Rule = rule.id
			if !f.Open() {
				ruling.file(result, f)
			} else if ruling.strictness != excepted {
				f.Policy = p.Name
				result.NotChecked = append(result.NotChecked, f)
			}
		}
	}
	if p.Faults.Verdict() == rules.Deny {
		result.Findings = append(result.Findings, rules.Finding{
			Rule: ruleInvalid, Policy: p.Name, Severity: rules.Warn, Path: specPath,
			Problem: "The policy has faults, so it may not check all that it was meant to",
			Fix:     "Its Ready condition names the first",
		})
	}
}

// DefaultTags adds to a LaunchClass the default tags that it lacks. Of two policies, the first by name wins.
func (s *Set) DefaultTags(o Object, now time.Time) {
	for _, p := range s.all() {
		if p.own(&o, ruleDefaultTags, now).strictness < warned {
			continue
		}
		if o.nodeClass.Tags == nil {
			o.nodeClass.Tags = map[string]string{}
		}
		for key, value := range p.spec.Tags.Defaults {
			if _, present := o.nodeClass.Tags[key]; !present {
				o.nodeClass.Tags[key] = value
			}
		}
	}
}
