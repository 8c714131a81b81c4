// Package policy compiles NodePolicies into rules, modes and exceptions, and
// applies them. It does no I/O, so that admission, the reports and the CLI agree.
package policy

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/rules"
)

// Policy is a compiled NodePolicy. It is safe for concurrent use.
type Policy struct {
	Name       string
	UID        types.UID
	Generation int64
	// Faults is what is wrong with the policy itself. What is sound in it still applies.
	Faults rules.Result

	spec  *v1alpha1.NodePolicySpec
	rules []rule
	// expiries has the end of each exception. One that cannot be read has long passed.
	expiries []time.Time
}

// rule is one that a policy defines.
type rule struct {
	id    string
	kinds kinds
	// check is nil for a rule that does not judge a single object.
	check func(*run) []rules.Finding
}

// Compile keeps a reference to the spec, which must not change afterwards.
func Compile(source *v1alpha1.NodePolicy) *Policy {
	c := compiler{Policy: &Policy{Name: source.Name, UID: source.UID, Generation: source.Generation, spec: &source.Spec}}
	c.compile()
	return c.Policy
}

// Mode is that of the policy's own rules, unless one has another.
func (p *Policy) Mode() v1alpha1.Mode { return cmp.Or(p.spec.Mode, v1alpha1.ModeDeny) }

// Selects reports whether the policy judges an object.
func (p *Policy) Selects(kind v1alpha1.GuardedKind, namespace, name string) bool {
	return fits(&p.spec.Match, kind, namespace, name)
}

// Expiries lists the indexes of the exceptions that have ended, and says when the next does, or zero.
func (p *Policy) Expiries(now time.Time) (expired []int, next time.Time) {
	for i, expiry := range p.expiries {
		if !now.Before(expiry) {
			expired = append(expired, i)
		} else if next.IsZero() || expiry.Before(next) {
			next = expiry
		}
	}
	return expired, next
}

// strictness orders what policies can say of a rule.
type strictness int

const (
	unsaid strictness = iota
	off
	excepted
	audited
	warned
	denied
)

// ruling is what one policy says of one rule for one object.
type ruling struct {
	strictness
	policy *Policy
	// exception indexes the one that holds, if the rule is excepted.
	exception int
	// lapsed is when the last exception that covered the rule ended, or zero.
	lapsed time.Time
}

// ruling falls back on the given mode, which is empty for a built-in rule.
func (p *Policy) ruling(o *Object, id string, fallback v1alpha1.Mode, now time.Time) ruling {
	mode := fallback
	if modes := p.spec.Modes; len(modes) > 0 {
		mode = cmp.Or(modes[id], modes[familyOf(id)], modes["*"], fallback)
	}
	if mode == v1alpha1.ModeOff {
		return ruling{strictness: off, policy: p}
	}
	r := ruling{policy: p}
	for i, expiry := range p.expiries {
		if exception := &p.spec.Exceptions[i]; o.fits(&exception.ObjectMatch) && matchesAny(exception.Rules, id) {
			if now.Before(expiry) {
				return ruling{strictness: excepted, policy: p, exception: i}
			}
			if expiry.After(r.lapsed) {
				r.lapsed = expiry
			}
		}
	}
	switch mode {
	case "":
		r.strictness = unsaid
	case v1alpha1.ModeAudit:
		r.strictness = audited
	case v1alpha1.ModeWarn:
		r.strictness = warned
	default:
		r.strictness = denied
	}
	return r
}

// own rules on one of the policy's own rules. It is unsaid where the policy has no such rule for the object.
func (p *Policy) own(o *Object, id string, now time.Time) ruling {
	if !o.fits(&p.spec.Match) || !slices.ContainsFunc(p.rules, func(r rule) bool { return r.id == id && slices.Contains(r.kinds, o.kind) }) {
		return ruling{}
	}
	return p.ruling(o, id, p.Mode(), now)
}

func familyOf(id string) string {
	family, _, _ := strings.Cut(id, ".")
	return family + ".*"
}

// file adds a finding to the result as the ruling says. One that has a severity is never made worse than that.
func (r ruling) file(result *rules.Result, f rules.Finding) {
	f.Policy = r.policy.Name
	worst := cmp.Or(f.Severity, rules.Deny)
	f.Severity = rules.Allow
	switch r.strictness {
	case unsaid, off:
		return
	case excepted:
		f.Exception = "Excepted until " + r.policy.expiries[r.exception].UTC().Format(time.RFC3339) + ": " +
			rules.Quote(r.policy.spec.Exceptions[r.exception].Reason)
	case audited:
	case warned:
		f.Severity = rules.Warn
	case denied:
		f.Severity = worst
	}
	// Or nothing would say why a manifest that passed yesterday fails today.
	if !r.lapsed.IsZero() {
		f.Fix = strings.TrimPrefix(f.Fix+". Its exception ended at "+r.lapsed.UTC().Format(time.RFC3339), ". ")
	}
	if f.Severity == rules.Allow {
		result.Audited = append(result.Audited, f)
	} else {
		result.Findings = append(result.Findings, f)
	}
}
