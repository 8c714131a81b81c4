package manifest

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"go.yaml.in/yaml/v3"
)

// parseYAML reads at most one document. The parser is the successor of kubectl's, and
// keeps positions. Where the two give a tree different meanings (booleans,
// merges, repeated keys), treeBuilder takes kubectl's.
func parseYAML(c chunk) ([]value, *Error) {
	if overEntryLimit(c.text) {
		return nil, errorAt(c.line, tooManyEntries)
	}
	decoder := yaml.NewDecoder(bytes.NewReader(c.text))
	var document, extra yaml.Node
	switch err := decodeNode(decoder, &document); {
	case errors.Is(err, io.EOF):
		return nil, nil
	case err != nil:
		return nil, syntaxError(c, err)
	}
	if err := decodeNode(decoder, &extra); !errors.Is(err, io.EOF) {
		return nil, trailingError(c, &extra, err)
	}
	builder := treeBuilder{linesAbove: c.line - 1}
	root, err := builder.build(document.Content[0], 0)
	if err != nil {
		return nil, err
	}
	return []value{root}, nil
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

// treeBuilder resolves aliases by sharing, so it measures an expansion without making it.
type treeBuilder struct {
	linesAbove int
	anchors    map[*yaml.Node]anchored
	// size is roughly the JSON's length so far, and aliased the part that aliases added.
	size, aliased int
	// deepest is the greatest depth under the anchor being built.
	deepest int
}

type anchored struct {
	value        value
	size, height int
}

func (b *treeBuilder) errorAt(node *yaml.Node, message string) *Error {
	return errorAt(b.linesAbove+node.Line, message)
}

func (b *treeBuilder) build(node *yaml.Node, depth int) (value, *Error) {
	if node.Anchor == "" {
		return b.convert(node, depth)
	}
	sizeBefore, deepestBefore := b.size, b.deepest
	b.deepest = depth
	v, err := b.convert(node, depth)
	if b.anchors == nil {
		b.anchors = map[*yaml.Node]anchored{}
	}
	b.anchors[node] = anchored{value: v, size: b.size - sizeBefore, height: b.deepest - depth}
	b.deepest = max(b.deepest, deepestBefore)
	return v, err
}

func (b *treeBuilder) convert(node *yaml.Node, depth int) (v value, err *Error) {
	const punctuation = 4
	b.size += len(node.Value) + punctuation
	if b.deepest = max(b.deepest, depth); depth > MaxDepth {
		return v, b.errorAt(node, tooDeep)
	}
	switch node.Kind {
	case yaml.AliasNode:
		v, err = b.alias(node, depth)
	case yaml.MappingNode:
		v, err = b.object(node, depth)
	case yaml.SequenceNode:
		v, err = b.list(node, depth)
	default:
		var ok bool
		if v, ok = scalar(node); !ok {
			err = b.errorAt(node, "this value has no form in JSON, or does not fit its tag. Put it in quotes")
		}
	}
	v.line, v.column = int32(b.linesAbove+node.Line), int32(node.Column)
	return v, err
}

func (b *treeBuilder) alias(node *yaml.Node, depth int) (value, *Error) {
	target, finished := b.anchors[node.Alias]
	if !finished {
		return value{}, b.errorAt(node, "this alias is inside the value that it refers to")
	}
	b.size += target.size
	if b.aliased += target.size; b.aliased > MaxAliasBytes {
		return value{}, b.errorAt(node, tooManyAliases)
	}
	if b.deepest = max(b.deepest, depth+target.height); b.deepest > MaxDepth {
		return value{}, b.errorAt(node, tooDeep)
	}
	return target.value, nil
}

func (b *treeBuilder) list(node *yaml.Node, depth int) (value, *Error) {
	items := make([]value, len(node.Content))
	for i, item := range node.Content {
		var err *Error
		if items[i], err = b.build(item, depth+1); err != nil {
			return value{}, err
		}
	}
	return newList(items), nil
}

func (b *treeBuilder) object(node *yaml.Node, depth int) (value, *Error) {
	members := make([]value, 0, len(node.Content)/2)
	for i := 0; i < len(node.Content); i += 2 {
		keyNode := node.Content[i]
		key, err := b.build(keyNode, depth+1)
		if err != nil {
			return value{}, err
		}
		member, err := b.build(node.Content[i+1], depth+1)
		if err != nil {
			return value{}, err
		}
		switch {
		case keyNode.Tag == "!!merge" && keyNode.Value == "<<":
			var ok bool
			if members, ok = appendMerged(members, member); !ok {
				return value{}, b.errorAt(keyNode, `"<<" takes a map or a list of maps`)
			}
		case key.kind == stringKind || key.kind == literalKind:
			member.key, member.line, member.column = keyText(keyNode, key), key.line, key.column
			members = append(members, member)
		case key.kind == objectKind && node.Style&yaml.FlowStyle != 0:
			// "{{ x }}" is well-formed YAML: a map whose key is a map.
			return value{}, b.errorAt(keyNode, unrenderedTemplate)
		default:
			return value{}, b.errorAt(keyNode, "a key must be a string, not null, a list or a map")
		}
	}
	return newObject(members), nil
}

// appendMerged adds members where the "<<" stands. So, as in kubectl and unlike
// the YAML specification, they override the keys written above it.
func appendMerged(members []value, source value) ([]value, bool) {
	sources := []value{source}
	if source.kind == listKind {
		sources = source.children
	}
	for _, source := range slices.Backward(sources) {
		if source.kind != objectKind {
			return nil, false
		}
		for _, member := range source.children {
			member.merged = true
			members = append(members, member)
		}
	}
	return members, true
}
