// Package rules is the engine behind the webhooks, the audit in reports and
// `nodegate check`. It does no I/O, so that all three agree.
package rules

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Severity is what a finding does to a request. A greater one is worse.
type Severity int

// The zero Severity of a finding stands for its rule's.
const (
	Allow Severity = iota
	Warn
	Deny
)

func (s Severity) String() string {
	return [...]string{Allow: "allow", Warn: "warn", Deny: "deny"}[s]
}

// Finding is one violation of a rule.
type Finding struct {
	// Rule is filled in by the engine.
	Rule string
	// Severity defaults to the rule's. A check sets it to soften one case.
	Severity Severity
	Path     *field.Path
	// Problem and Fix are sentences without the final stop. Users' text goes in through Quote.
	Problem, Fix string

	// Subject tells this finding from the rule's others across an update: a tag
	// key, a worker's name, a term's content. Never an index. It is not shown.
	Subject string
	// Excess is how far a limit is passed. An update may shrink it, not grow it.
	Excess int
	// CrossObject marks a finding that rests on another object, which a cache may have stale.
	CrossObject bool

	// Policy names the NodePolicy that defines the rule, or that set its mode.
	Policy string
	// BuiltIn is the severity that a built-in rule gave, before a policy set its mode.
	BuiltIn Severity
	// Exception is a sentence on the exception that lifts the finding, if one does.
	Exception string

	notChecked bool
}

// Open reports a question that was left open, which NotChecked makes.
func (f Finding) Open() bool { return f.notChecked }

// NotChecked is what a check returns where its input cannot settle the question.
func NotChecked(path *field.Path, reason string) Finding {
	return Finding{Path: path, Problem: reason, notChecked: true}
}

// Message gives the cause and the fix.
func (f Finding) Message() string {
	message := f.Problem
	// A custom rule's message may bring its own stop.
	if last, _ := utf8.DecodeLastRuneInString(message); !strings.ContainsRune("?!。？！", last) {
		message += "."
	}
	if f.Policy != "" {
		message = "NodePolicy " + Quote(f.Policy) + ": " + message
	}
	for _, sentence := range [...]string{f.Fix, f.Exception} {
		if sentence != "" {
			message += " " + sentence + "."
		}
	}
	return message
}

// Result is what a set of rules says of one object.
type Result struct {
	Findings []Finding
	// NotChecked holds the questions left open. They are not findings.
	NotChecked []Finding
	// Audited holds the findings that only reports show: those in audit mode, and those excepted.
	Audited []Finding
}

// Verdict is the worst severity among the findings.
func (r Result) Verdict() Severity {
	worst := Allow
	for _, f := range r.Findings {
		worst = max(worst, f.Severity)
	}
	return worst
}

// Denials returns the findings that deny.
func (r Result) Denials() []Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Severity != Deny })
}

// Unworkable returns what the built-in rules say cannot work. A policy's own rules add nothing
// to that, and of its modes only off takes anything away.
func (r Result) Unworkable() []Finding {
	return slices.DeleteFunc(slices.Concat(r.Findings, r.Audited), func(f Finding) bool {
		return f.BuiltIn != Deny && (f.Policy != "" || f.Severity != Deny)
	})
}

const maxQuotedRunes = 80

// Quote makes a user's text safe for a message: one line, printable and short.
func Quote(text string) string {
	return strconv.Quote(shorten(text, maxQuotedRunes))
}

// Disruptive reports a character that breaks a line, steers a terminal or reorders the text after it.
// Prose has others that do not print, such as no-break spaces, joiners and marks of direction.
func Disruptive(r rune) bool {
	return unicode.IsControl(r) || (r >= '\u2028' && r <= '\u202e') || (r >= '\u2066' && r <= '\u2069')
}

// Key is path.Key for a map key that a user chose.
func Key(path *field.Path, key string) *field.Path {
	quoted := Quote(key)
	return path.Key(quoted[1 : len(quoted)-1])
}

func shorten(text string, limit int) string {
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	return string([]rune(text)[:limit]) + "…"
}
