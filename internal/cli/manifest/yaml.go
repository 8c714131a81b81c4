package manifest

import (
	"bytes"
	"errors"
	"io"
	"math"
	"strings"
	"sync"

	yamlv2 "go.yaml.in/yaml/v2"
	"go.yaml.in/yaml/v3"
	kubeyaml "sigs.k8s.io/yaml"
)

// parsed is one top-level value of a file.
type parsed struct {
	json  []byte
	start Position
	// mayRepeat says that a key may have been written twice.
	mayRepeat bool
	// tree parses the text again, for its positions. It is nil if that fails.
	tree func() *yaml.Node
	// offset is what the tree's positions lack: the lines above it, and the columns before its first line.
	offset Position
}

// parseYAML reads at most one document.
func parseYAML(c chunk) ([]*parsed, *Error) {
	if overEntryLimit(c.text, yamlEntryMarks) {
		return nil, errorAt(c.line, tooManyEntries)
	}
	line, first := firstContent(c)
	if hasAnchor(c.text) || mayEndEarly(c.text, first) {
		if _, err := inspect(c); err != nil {
			return nil, err
		}
	}
	p := &parsed{start: Position{Line: line, Column: 1}, offset: Position{Line: c.line - 1}, tree: lazyTree(c.text)}
	var err error
	p.json, err = kubeyaml.YAMLToJSONStrict(c.text)
	if _, p.mayRepeat = errors.AsType[*yamlv2.TypeError](err); p.mayRepeat {
		p.json, err = kubeyaml.YAMLToJSON(c.text)
	}
	if err != nil {
		return nil, explain(c, line, err)
	}
	if overDepthLimit(p.json) {
		return nil, errorAt(line, tooDeep)
	}
	return []*parsed{p}, nil
}

// firstContent is the first line that is neither blank nor a comment.
func firstContent(c chunk) (number int, text []byte) {
	number = c.line
	for line := range bytes.Lines(c.text) {
		if trimmed := bytes.TrimSpace(line); len(trimmed) > 0 && trimmed[0] != '#' {
			return number, line
		}
		number++
	}
	return c.line, nil
}

// hasAnchor is false for the "&&" of a script. It may be true of text that is no anchor.
func hasAnchor(text []byte) bool {
	for {
		_, after, found := bytes.Cut(text, []byte("&"))
		if !found || len(after) == 0 {
			return false
		}
		if !strings.ContainsRune("& \n", rune(after[0])) {
			return true
		}
		text = after
	}
}

// mayEndEarly is false for a map that starts in the first column, since only a marker can end that.
func mayEndEarly(text, first []byte) bool {
	if len(first) == 0 || first[0] < 'a' || first[0] > 'z' || !bytes.Contains(first, []byte(":")) {
		return true
	}
	for _, mark := range []string{"\n...", "\n%", "\r", "\u0085", "\u2028", "\u2029"} {
		if bytes.Contains(text, []byte(mark)) {
			return true
		}
	}
	return false
}

// inspect finds what kubectl's library would not: text after the end of the
// document, which it drops, and aliases past the limit, which it expands.
func inspect(c chunk) (*yaml.Node, *Error) {
	decoder := yaml.NewDecoder(bytes.NewReader(c.text))
	var document, extra yaml.Node
	switch err := decodeNode(decoder, &document); {
	case errors.Is(err, io.EOF):
		return &document, nil
	case err != nil:
		return nil, syntaxError(c, err)
	}
	if err := decodeNode(decoder, &extra); !errors.Is(err, io.EOF) {
		return nil, trailingError(c, &extra, err)
	}
	aliases := expansion{sizes: map[*yaml.Node]int{}}
	if aliases.measure(&document); aliases.culprit != nil {
		return nil, errorAt(c.line-1+aliases.culprit.Line, aliases.problem)
	}
	return &document, nil
}

func lazyTree(text []byte) func() *yaml.Node {
	return sync.OnceValue(func() *yaml.Node {
		var document yaml.Node
		if decodeNode(yaml.NewDecoder(bytes.NewReader(text)), &document) != nil {
			return nil
		}
		return document.Content[0]
	})
}

// decodeNode also turns the parser's own "cannot happen" panics into errors.
func decodeNode(decoder *yaml.Decoder, node *yaml.Node) (err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("yaml: the parser failed on this document")
		}
	}()
	return decoder.Decode(node)
}

// explain puts the library's refusal in words that have a line and do not quote the input.
func explain(c chunk, line int, refusal error) *Error {
	if strings.Contains(refusal.Error(), "excessive aliasing") {
		return errorAt(line, "the document has more aliases than kubectl accepts")
	}
	document, err := inspect(c)
	if err != nil {
		return err
	}
	if node, problem := withoutJSONForm(document); node != nil {
		return errorAt(c.line-1+node.Line, problem)
	}
	return errorAt(line, `invalid YAML: kubectl cannot read this document. Check that each "<<" takes a map or a list of maps`)
}

// withoutJSONForm finds well-formed YAML that cannot be sent to a cluster.
func withoutJSONForm(node *yaml.Node) (*yaml.Node, string) {
	if node.Kind == yaml.ScalarNode && node.Tag != "!!str" {
		var value any
		if node.Decode(&value) != nil || isNotFinite(value) {
			return node, "this value has no form in JSON, or does not fit its tag. Put it in quotes"
		}
	}
	for i, child := range node.Content {
		switch isKey := node.Kind == yaml.MappingNode && i%2 == 0; {
		case isKey && child.Kind == yaml.MappingNode && node.Style&yaml.FlowStyle != 0:
			// "{{ x }}" is well-formed YAML: a map whose key is a map.
			return child, unrenderedTemplate
		case isKey && (followed(child).Kind != yaml.ScalarNode || child.Tag == "!!null"):
			return child, "a key must be a string, not null, a list or a map"
		}
		if found, problem := withoutJSONForm(child); found != nil {
			return found, problem
		}
	}
	return nil, ""
}

func isNotFinite(value any) bool {
	number, ok := value.(float64)
	return ok && (math.IsInf(number, 0) || math.IsNaN(number))
}
