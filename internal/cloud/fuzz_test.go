package cloud

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func FuzzWildcard(f *testing.F) {
	for _, seed := range []string{"", "node-*", `a\`, `\*?[(`, "é\n"} {
		f.Add(seed)
	}
	escape := strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`).Replace
	f.Fuzz(func(t *testing.T, text string) {
		wildcard(text)(text)
		if literal := wildcard(escape(text)); !literal(text) || literal(text+"x") {
			t.Errorf("escaped, %q must match itself and nothing longer", text)
		}
	})
}

func FuzzClean(f *testing.F) {
	for _, seed := range []string{"", "a\x1b[31m\nb\xff", strings.Repeat("é", 500)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		line := clean(text)
		if len(line) > maxDetailBytes || !utf8.ValidString(line) || strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsPrint(r) }) {
			t.Errorf("%q is not a short, printable line", line)
		}
	})
}
