package awssim

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// valueSet matches text against the values of one filter. Plain values cost one
// map lookup together, so that a batch of ids is cheap against many images.
type valueSet struct {
	plain    map[string]bool
	patterns []pattern
}

// pattern is a value with wildcards. Its plain prefix rules out most text, and
// the expression is compiled only if some text gets past that.
type pattern struct {
	prefix string
	rest   func() *regexp.Regexp
}

func newValueSet(values []string) valueSet {
	set := valueSet{plain: make(map[string]bool, len(values))}
	for _, value := range values {
		prefix, rest := parseWildcards(value)
		if rest == "" {
			set.plain[prefix] = true
			continue
		}
		set.patterns = append(set.patterns, pattern{prefix, sync.OnceValue(func() *regexp.Regexp {
			return regexp.MustCompile(`(?s)^` + rest + `$`)
		})})
	}
	return set
}

func (s valueSet) matches(text string) bool {
	return s.plain[text] || slices.ContainsFunc(s.patterns, func(p pattern) bool {
		rest, ok := strings.CutPrefix(text, p.prefix)
		return ok && p.rest().MatchString(rest)
	})
}

// parseWildcards splits a filter value into the text before its first wildcard
// and a regular expression for the rest. "*" is any run, "?" is zero or one
// character, and a backslash escapes either of them or itself.
func parseWildcards(value string) (prefix, rest string) {
	var plain, expr strings.Builder
	chars := []rune(value)
	for i := 0; i < len(chars); i++ {
		switch chars[i] {
		case '*':
			expr.WriteString(".*")
			continue
		case '?':
			expr.WriteString(".?")
			continue
		case '\\':
			if i+1 < len(chars) && strings.ContainsRune(`*?\`, chars[i+1]) {
				i++
			}
		}
		if expr.Len() == 0 {
			plain.WriteRune(chars[i])
		} else {
			expr.WriteString(regexp.QuoteMeta(string(chars[i])))
		}
	}
	return plain.String(), expr.String()
}
