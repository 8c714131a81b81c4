package topology

import (
	"strings"

	"github.com/nodegate/nodegate/internal/rules"
)

// entry is one label or annotation.
type entry struct {
	site
	isLabel    bool
	key, value string
}

// entryCheck judges one label or annotation. It returns nil for a good one.
type entryCheck func(in *Input, e entry) *rules.Finding

// eachEntry runs a check on the metadata that controllers read. An entry is judged
// in the object where it stands, so a class's fault is not repeated on its Clusters.
func eachEntry(check entryCheck) func(*Input) []rules.Finding {
	return func(in *Input) []rules.Finding { return check.onSites(in) }
}

// eachEntryAnywhere also runs it on the metadata of variables.
func eachEntryAnywhere(check entryCheck) func(*Input) []rules.Finding {
	return func(in *Input) []rules.Finding {
		return append(check.onSites(in), in.checkVariables(func(s site) []rules.Finding { return check.onSite(in, s) })...)
	}
}

func (check entryCheck) onSites(in *Input) []rules.Finding {
	var findings []rules.Finding
	for s := range in.sites {
		findings = append(findings, check.onSite(in, s)...)
	}
	return findings
}

func (check entryCheck) onSite(in *Input, s site) []rules.Finding {
	var findings []rules.Finding
	for i, entries := range [...]map[string]string{s.Labels, s.Annotations} {
		for key, value := range entries {
			if f := check(in, entry{site: s, isLabel: i == 0, key: key, value: value}); f != nil {
				findings = append(findings, *f)
			}
		}
	}
	return findings
}

func (e entry) noun() string {
	if e.isLabel {
		return "label"
	}
	return "annotation"
}

func (e entry) deny(problem, fix string) *rules.Finding { return e.report(rules.Deny, problem, fix) }
func (e entry) warn(problem, fix string) *rules.Finding { return e.report(rules.Warn, problem, fix) }

func (e entry) report(severity rules.Severity, problem, fix string) *rules.Finding {
	return &rules.Finding{
		Severity: severity,
		Path:     rules.Key(e.metadataPath().Child(e.noun()+"s"), e.key),
		Problem:  problem,
		Fix:      fix,
		Subject:  e.subject() + "\x00" + e.noun() + "\x00" + e.key,
	}
}

// remove is the fix for a key that has no business where it stands.
func (e entry) remove() string { return "Remove the " + e.noun() }

// domain is the key's prefix, or all of a key that has none, as Cluster API's Node sync reads it.
func (e entry) domain() string {
	domain, _, _ := strings.Cut(e.key, "/")
	return domain
}

// within reports whether domain is parent or a subdomain of it.
func within(domain, parent string) bool {
	sub, ok := strings.CutSuffix(domain, parent)
	return ok && (sub == "" || strings.HasSuffix(sub, "."))
}
