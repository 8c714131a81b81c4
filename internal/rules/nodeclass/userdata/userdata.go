// Package userdata reads a node class's user data as Karpenter and the node will.
// User data may hold secrets and parsers' errors quote it, so a fault is made
// only of fixed words and numbers.
package userdata

import (
	"slices"
	"strings"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/ami"
)

const (
	// MaxSize is EC2's limit, in bytes before base64.
	MaxSize = 16384
	// Longer text is refused unread, whatever Karpenter would drop from it.
	maxReadSize = 4 * MaxSize
	// Karpenter's own bootstrap is never shorter than this.
	leastAdded = 256
)

// Kind sorts faults by their consequence.
type Kind int

// The kinds of fault.
const (
	// BadMIME and BadTOML leave Karpenter without a launch template.
	BadMIME Kind = iota
	BadTOML
	// BadNodeConfig stops nodeadm.
	BadNodeConfig
	// BadSetting is a Bottlerocket setting of the wrong type.
	BadSetting
	// Ignored content is dropped on the way to the node.
	Ignored
	// WrongFormat content reaches the node, which has no use for it.
	WrongFormat
	// Unread content was too costly to parse.
	Unread
)

// Fault is one thing wrong with the user data.
type Fault struct {
	Kind         Kind
	Problem, Fix string
	// Where is a line or a part, if known. It is apart from Problem because an edit moves it.
	Where string
	// Count is how often the problem occurs. Where is the first place.
	Count int
}

// Report is what reading the user data showed.
type Report struct {
	// Size leaves out what Karpenter drops, such as TOML comments. EC2 gets at least this many bytes.
	Size   int
	Faults []Fault
}

// Read parses the text as the family does. Custom and unknown families are only measured.
func Read(family v1alpha1.AMIFamily, text string) Report {
	r := reader{family: family, kept: len(text), yamlBudget: maxReadSize}
	switch {
	case text == "" || len(text) > maxReadSize:
	case family == v1alpha1.AMIFamilyAL2, family == v1alpha1.AMIFamilyAL2023:
		r.readLinux(text)
	case family == v1alpha1.AMIFamilyBottlerocket:
		r.readBottlerocket(text)
	case ami.IsWindows(family):
		r.readWindows(text)
	}
	return Report{Size: min(len(text), r.kept+leastAdded), Faults: r.faults}
}

type reader struct {
	family v1alpha1.AMIFamily
	faults []Fault
	// where is the place being read.
	where string
	// kept is a lower bound on the bytes that Karpenter passes on.
	kept int
	// yamlBudget is the bytes of YAML still to be parsed, as a part may be compressed.
	yamlBudget int
}

func (r *reader) report(kind Kind, problem, fix string) {
	if known := slices.IndexFunc(r.faults, func(f Fault) bool { return f.Problem == problem }); known >= 0 {
		r.faults[known].Count++
		return
	}
	r.faults = append(r.faults, Fault{Kind: kind, Problem: problem, Fix: fix, Where: r.where, Count: 1})
}

func (r *reader) readWindows(text string) {
	trimmed := strings.TrimSpace(text)
	switch {
	case hasPowerShellTag(text):
		r.report(WrongFormat, "Karpenter adds the <powershell> tags itself, so these would nest", "Remove the tags")
	case isMIME(text), strings.HasPrefix(trimmed, "#!/bin/"):
		r.report(WrongFormat, "This is written for Linux, and Windows would run it as PowerShell", "Write plain PowerShell")
	default:
		r.checkBase64(text)
	}
}

func hasPowerShellTag(text string) bool {
	const name = "powershell>"
	for after := range strings.SplitSeq(text, "<") {
		after = strings.TrimPrefix(after, "/")
		if len(after) >= len(name) && strings.EqualFold(after[:len(name)], name) {
			return true
		}
	}
	return false
}
