package policy

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/rules/catalog"
	"github.com/nodegate/nodegate/internal/spelling"
)

// maxEntries bounds each list of a policy, since admission walks them.
const maxEntries = 500

var (
	modes = []v1alpha1.Mode{v1alpha1.ModeDeny, v1alpha1.ModeWarn, v1alpha1.ModeAudit, v1alpha1.ModeOff}

	// The schema's rules stand in for the API server, which no policy can overrule.
	builtInIDs = sync.OnceValue(func() (ids []string) {
		for _, description := range catalog.All() {
			if familyOf(description.ID) != "schema.*" {
				ids = append(ids, description.ID)
			}
		}
		return ids
	})
)

type compiler struct {
	*Policy
	expressionBytes int
}

func (c *compiler) fault(path *field.Path, problem, fix string) {
	c.Faults.Findings = append(c.Faults.Findings,
		rules.Finding{Rule: ruleInvalid, Severity: rules.Deny, Path: path, Problem: problem, Fix: fix, Subject: problem})
}

func (c *compiler) compile() {
	selected := c.narrow(specPath.Child("match"), &c.spec.Match, allKinds)
	for i := range typedRules {
		if typed := &typedRules[i]; typed.on(c.spec) {
			compiled := typed.compile(c.spec)
			if len(compiled.kinds) == 0 && len(selected) > 0 {
				c.fault(specPath.Child(typed.field), fmt.Sprintf("%s needs the kind %s, which the policy does not select", typed.id, choices(typed.kinds)),
					"Widen spec.match, or move this to another policy")
			}
			c.rules = append(c.rules, compiled)
		}
	}
	c.checkTags()
	c.checkAMIs()
	c.checkTopology()
	c.compileCustom()

	known := c.ruleNames()
	c.checkMode(specPath.Child("mode"), c.Mode())
	for _, name := range slices.Sorted(maps.Keys(capped(c, specPath.Child("modes"), c.spec.Modes))) {
		path := rules.Key(specPath.Child("modes"), name)
		c.checkRuleName(path, name, known)
		c.checkMode(path, c.spec.Modes[name])
	}
	c.expiries = make([]time.Time, len(c.spec.Exceptions))
	for i := range limited(c, specPath.Child("exceptions"), c.spec.Exceptions) {
		c.compileException(i, selected, known)
	}
}

// limited is the part of a list that is worth checking.
func limited[T any](c *compiler, path *field.Path, list []T) []T {
	c.checkLength(path, len(list))
	return list[:min(len(list), maxEntries)]
}

// capped is the map, or none of it if it is too large to check.
func capped[T any](c *compiler, path *field.Path, entries map[string]T) map[string]T {
	if !c.checkLength(path, len(entries)) {
		return nil
	}
	return entries
}

func (c *compiler) checkLength(path *field.Path, length int) (ok bool) {
	if length > maxEntries {
		c.fault(path, fmt.Sprintf("This holds up to %d entries", maxEntries), "Use wildcards, or split the policy")
	}
	return length <= maxEntries
}

// narrow checks a match, and gives those of the kinds that it can select.
func (c *compiler) narrow(path *field.Path, match *v1alpha1.ObjectMatch, among kinds) kinds {
	for i, kind := range limited(c, path.Child("kinds"), match.Kinds) {
		if !slices.Contains(allKinds, kind) {
			c.fault(path.Child("kinds").Index(i), rules.Quote(string(kind))+" is not a kind that nodegate guards", "Use "+choices(allKinds))
		}
	}
	c.checkNames(path.Child("namespaces"), match.Namespaces)
	c.checkNames(path.Child("names"), match.Names)
	narrowed := reached(match, among)
	if len(narrowed) == 0 && len(among) > 0 {
		c.fault(path, "This selects nothing", "Name a kind among "+choices(among)+", and no namespaces for a node class")
	}
	return narrowed
}

func (c *compiler) checkNames(path *field.Path, patterns []string) {
	for i, pattern := range limited(c, path, patterns) {
		if pattern == "" || strings.Trim(pattern, "abcdefghijklmnopqrstuvwxyz0123456789-.*") != "" {
			c.fault(path.Index(i), rules.Quote(pattern)+" can match no name", "Write a name in lower case, with * as the only wildcard")
		}
	}
}

func (c *compiler) checkMode(path *field.Path, mode v1alpha1.Mode) {
	if !slices.Contains(modes, mode) {
		c.fault(path, rules.Quote(string(mode))+" is not a mode", "Use "+choices(modes))
	}
}

// ruleNames lists what a mode or an exception may name.
func (c *compiler) ruleNames() []string {
	names := slices.Clone(builtInIDs())
	for _, r := range c.rules {
		names = append(names, r.id)
	}
	for _, id := range names {
		names = append(names, familyOf(id))
	}
	slices.Sort(names)
	return append(slices.Compact(names), "*")
}

func (c *compiler) checkRuleName(path *field.Path, name string, known []string) {
	if slices.Contains(known, name) {
		return
	}
	problem, fix := rules.Quote(name)+" is not a rule that a policy can set", "`nodegate rules` lists the ids"
	if nearest, misspelt := spelling.Nearest(name, known); misspelt {
		fix = "Write " + rules.Quote(nearest)
	} else if family := familyOf(name); family == "policy.*" || family == "custom.*" {
		problem, fix = "This policy does not define "+rules.Quote(name), "Name it in the policy that does: no other can loosen it"
	}
	c.fault(path, problem, fix)
}

func (c *compiler) compileException(index int, selected kinds, known []string) {
	path, exception := specPath.Child("exceptions").Index(index), &c.spec.Exceptions[index]
	before := len(c.Faults.Findings)
	c.narrow(path, &exception.ObjectMatch, selected)
	if len(exception.Names)+len(exception.Namespaces) == 0 {
		c.fault(path.Child("names"), "An exception must name its objects", `Give names or namespaces, or write "*" for all`)
	}
	if len(exception.Rules) == 0 {
		c.fault(path.Child("rules"), "An exception must name its rules", `Give their ids, or write "*" for all`)
	}
	if strings.TrimSpace(exception.Reason) == "" {
		c.fault(path.Child("reason"), "An exception needs a reason", "Say why, or give the ticket")
	}
	expiry, err := time.Parse(time.RFC3339, exception.Expires)
	if err != nil {
		expiry, err = time.Parse(time.DateOnly, exception.Expires)
	}
	if err != nil {
		c.fault(path.Child("expires"), rules.Quote(exception.Expires)+" is not a time", "Write it like 2027-03-01 or 2027-03-01T17:00:00Z")
	}
	// An exception that is not whole lifts nothing.
	if len(c.Faults.Findings) == before {
		c.expiries[index] = expiry.Truncate(time.Second)
	}
	for i, name := range limited(c, path.Child("rules"), exception.Rules) {
		c.checkRuleName(path.Child("rules").Index(i), name, known)
	}
}
