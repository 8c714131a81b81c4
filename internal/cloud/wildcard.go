package cloud

import (
	"regexp"
	"strings"
)

const wildcardSyntax = `*?\`

// wildcard returns a test for the values that an EC2 filter value accepts:
// * is any run of characters, ? is one or none, and \ escapes those two and itself.
func wildcard(pattern string) func(string) bool {
	if !strings.ContainsAny(pattern, wildcardSyntax) {
		return func(value string) bool { return value == pattern }
	}
	var expr strings.Builder
	runes := []rune(pattern)
	for i := 0; i < len(runes); i++ {
		switch r := runes[i]; {
		case r == '*':
			expr.WriteString(".*")
		case r == '?':
			expr.WriteString(".?")
		case r == '\\' && i+1 < len(runes) && strings.ContainsRune(wildcardSyntax, runes[i+1]):
			i++
			fallthrough
		default:
			expr.WriteString(regexp.QuoteMeta(string(runes[i])))
		}
	}
	return regexp.MustCompile(`(?s)\A` + expr.String() + `\z`).MatchString
}
