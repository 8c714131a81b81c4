package manifest

import (
	"bytes"
	"fmt"
	"iter"
	"regexp"
	"strconv"
	"strings"
	"sync"

	yamlv2 "go.yaml.in/yaml/v2"
	"go.yaml.in/yaml/v3"
)

const unrenderedTemplate = "this looks like an unrendered template. Check the rendered output, as in `helm template . | nodegate check -f -`"

var (
	parserMessage = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)`) })
	templateMark  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{|\{%|%\{|<%|^\s*\$\{`) })
)

// syntaxError says where and why the YAML is broken. The parser's messages are
// fixed sentences, except the one that names an anchor, which could be a password.
func syntaxError(c chunk, err error) *Error {
	_, problem := splitMessage(err)
	switch {
	case strings.HasPrefix(problem, "unknown anchor '"):
		name := strings.TrimSuffix(strings.TrimPrefix(problem, "unknown anchor '"), "' referenced")
		return errorAt(c.lineAt(bytes.Index(c.text, []byte("*"+name))),
			`invalid YAML: an alias refers to no anchor above it in this document. Put a value that starts with "*" in quotes`)
	case strings.HasPrefix(problem, "control characters"):
		return errorAt(c.lineAt(bytes.IndexFunc(c.text, forbiddenInYAML)),
			"invalid YAML: control characters are not allowed. Save the file as UTF-8 text")
	case strings.HasPrefix(problem, "exceeded max depth"):
		return errorAt(c.line, tooDeep)
	}
	opened, noticed := errorLines(c, problem)
	line, message := noticed, "invalid YAML: "+problem
	if leftOpen(problem) && opened < noticed {
		line, message = opened, fmt.Sprintf("%s (noticed on line %d)", message, noticed)
	}
	if marked := templateLine(c, line-1, noticed); marked != 0 {
		return errorAt(marked, "invalid YAML: "+unrenderedTemplate)
	}
	for number, text := range linesOf(c, line-1, noticed) {
		switch {
		case bytes.HasPrefix(text, []byte("```")):
			return errorAt(number, "invalid YAML: this is a Markdown code fence. Remove the lines of backticks")
		case bytes.Contains(text, []byte(":\u00a0")):
			return errorAt(number, "invalid YAML: a no-break space follows the colon, as in text copied from a web page. Type a plain space")
		}
	}
	if strings.Contains(problem, "cannot start any token") {
		message += ". Indent with spaces, and put a value that starts with @, % or ` in quotes"
	}
	return errorAt(line, message)
}

// trailingError reports what follows the end of a document, which kubectl would drop in silence.
func trailingError(c chunk, extra *yaml.Node, err error) *Error {
	line := c.line + extra.Line - 1
	if err != nil {
		_, problem := splitMessage(err)
		line, _ = errorLines(c, problem)
	}
	if marked := templateLine(c, line-1, line); marked != 0 {
		return errorAt(marked, "invalid YAML: "+unrenderedTemplate)
	}
	return errorAt(line, `invalid YAML: text follows the end of the document, and kubectl would ignore it. Mend the indentation, or put a "---" line before it`)
}

// errorLines finds where the broken construct opens and where the fault was noticed.
// Each version of the parser reveals only one of them, and neither names line 1, so
// the text is parsed again below a blank line.
func errorLines(c chunk, problem string) (opened, noticed int) {
	padded := append([]byte("\n"), bytes.TrimPrefix(c.text, []byte("\ufeff"))...)
	absolute := func(err error) int {
		line, said := splitMessage(err)
		if line == 0 {
			return c.line
		}
		if !countsFromZero(said) {
			line--
		}
		return min(c.line+line-1, c.lineAt(len(c.text)-1))
	}
	var err error
	for decoder := yaml.NewDecoder(bytes.NewReader(padded)); err == nil; {
		err = decodeNode(decoder, &yaml.Node{})
	}
	opened = absolute(err)
	if err := yamlv2.Unmarshal(padded, &unread{}); err != nil {
		if _, said := splitMessage(err); said == problem {
			return opened, absolute(err)
		}
	}
	return opened, opened
}

// unread lets the parser check syntax without expanding anything.
type unread struct{}

func (*unread) UnmarshalYAML(func(any) error) error { return nil }

func splitMessage(err error) (line int, problem string) {
	parts := parserMessage().FindStringSubmatch(err.Error())
	if parts == nil {
		return 0, "the parser failed on this document"
	}
	line, _ = strconv.Atoi(parts[1]) // Absent means 0.
	return line, parts[2]
}

// countsFromZero tells faults of grammar from faults within a token, whose lines count from 1.
func countsFromZero(problem string) bool {
	return hasAnyPrefix(problem, "did not find expected key", "did not find expected node content",
		"did not find expected '-'", "did not find expected ','", "did not find expected <", "found undefined tag handle")
}

// leftOpen reports whether the fault lies where a quote, a bracket or a key began.
func leftOpen(problem string) bool {
	return hasAnyPrefix(problem, "could not find expected ':'", "did not find expected ','", "found unexpected")
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

// templateLine is the first line from first to last that holds a template's mark, or 0.
func templateLine(c chunk, first, last int) int {
	for number, line := range linesOf(c, first, last) {
		if templateMark().Match(line) {
			return number
		}
	}
	return 0
}

func linesOf(c chunk, first, last int) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		number := c.line
		for line := range bytes.Lines(c.text) {
			if number > last || (number >= first && !yield(number, line)) {
				return
			}
			number++
		}
	}
}

func forbiddenInYAML(r rune) bool {
	switch r {
	case '\t', '\n', '\r', 0x85:
		return false
	default:
		return r < ' ' || (0x7f <= r && r < 0xa0) || r == 0xfffe || r == 0xffff
	}
}
