package userdata

import (
	"bytes"
	"strings"

	"sigs.k8s.io/yaml"
)

// Aliases multiply: this many can grow a document less than a hundredfold.
const maxYAMLAliases = 12

// parseYAMLMap is the call by which Karpenter tells a NodeConfig from a script. Empty text passes it.
func parseYAMLMap(text []byte) (document map[string]any, ok bool) {
	err := yaml.Unmarshal(text, &document)
	return document, err == nil
}

// startsWithPlainScalar spares most scripts the YAML parser, which would read them to the end.
// A map's first key ends on the line where it starts, so text that opens with a word and no colon is no map.
func startsWithPlainScalar(text []byte) bool {
	first := firstStatement(text)
	if first == "" || strings.Contains(first, ":") || strings.HasPrefix(strings.ToLower(first), "null") {
		return false
	}
	// YAML's other line breaks could hide a key in what looks like a comment.
	for _, lineBreak := range []string{"\r", "\u0085", "\u2028", "\u2029"} {
		if bytes.Contains(text, []byte(lineBreak)) {
			return false
		}
	}
	return isWordByte(first[0]) && first[0] != '-' || first[0] == '/'
}

// affordYAML charges the text to the budget, or reports that it was not read.
func (r *reader) affordYAML(text []byte) bool {
	affordable := len(text) <= r.yamlBudget && (countNames(text, "&") == 0 || countNames(text, "*") <= maxYAMLAliases)
	r.yamlBudget = max(0, r.yamlBudget-len(text))
	if !affordable {
		r.report(Unread, "YAML of more than 64 KiB, or with more than 12 aliases, is not parsed", "")
	}
	return affordable
}

// countNames counts what may be anchors or aliases.
func countNames(text []byte, sigil string) (count int) {
	for found := true; found; {
		_, text, found = bytes.Cut(text, []byte(sigil))
		if len(text) > 0 && isWordByte(text[0]) {
			count++
		}
	}
	return count
}

func isWordByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c == '-'
}
