package manifest

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/rules/schema"
)

// Position is a place in a file. Both numbers count from 1, and are 0 where there is no file.
type Position struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

func (p Position) after(text []byte) Position {
	if last := bytes.LastIndexByte(text, '\n'); last >= 0 {
		return Position{Line: p.Line + bytes.Count(text, []byte("\n")), Column: len(text) - last}
	}
	return Position{Line: p.Line, Column: p.Column + len(text)}
}

// origin is an object's place in its text.
type origin struct {
	*parsed
	// items leads from the top-level value to an item of a List.
	items string
	// indexes keep many findings in one large map from costing its size each.
	indexes map[*yaml.Node]map[string]entry
}

// entry is a member of a map or an item of a list. Its position is that of mark.
type entry struct{ mark, value *yaml.Node }

func (o *origin) line() int {
	if o.items == "" {
		return o.start.Line
	}
	return o.locate("").Line
}

// Locate finds where a field was written or, if it is absent, its nearest parent.
func (d *Document) Locate(path string) Position {
	if d.origin == nil {
		return Position{}
	}
	return d.origin.locate("." + path)
}

func (o *origin) locate(path string) Position {
	mark := o.follow(path).mark
	if mark == nil {
		return o.start
	}
	at := Position{Line: mark.Line + o.offset.Line, Column: mark.Column}
	if mark.Line == 1 {
		at.Column += o.offset.Column
	}
	return at
}

func (o *origin) follow(path string) entry {
	at := entry{o.tree(), o.tree()}
	for rest := o.items + path; rest != "" && at.value != nil; {
		next, after := o.step(followed(at.value), rest)
		if next.mark == nil {
			break
		}
		at, rest = next, after
	}
	return at
}

// step follows the first step of a path that starts with "." or "[". Keys may
// hold those marks too, so it tries each place where the step could end.
func (o *origin) step(node *yaml.Node, path string) (next entry, rest string) {
	for end := len(path); end > 1; end = strings.LastIndexAny(path[:end], ".[") {
		if next := o.child(node, path[:end]); next.mark != nil {
			return next, path[end:]
		}
	}
	return entry{}, ""
}

func (o *origin) child(node *yaml.Node, step string) entry {
	if name, ok := strings.CutPrefix(step, "."); ok {
		return o.index(node)[name]
	}
	subscript, ok := strings.CutSuffix(step[1:], "]")
	if !ok {
		return entry{}
	}
	if i, err := strconv.Atoi(subscript); err == nil && node.Kind == yaml.SequenceNode && 0 <= i && i < len(node.Content) {
		return entry{node.Content[i], node.Content[i]}
	}
	// Rules write a user's key with Go's escapes.
	if key, err := strconv.Unquote(`"` + subscript + `"`); err == nil {
		subscript = key
	}
	return o.index(node)[subscript]
}

func (o *origin) index(node *yaml.Node) map[string]entry {
	if o.indexes == nil {
		o.indexes = map[*yaml.Node]map[string]entry{}
	}
	if o.indexes[node] == nil && node.Kind == yaml.MappingNode {
		o.indexes[node] = map[string]entry{}
		addMembers(o.indexes[node], node)
	}
	return o.indexes[node]
}

// addMembers lets the last of two keys count, and a merge count where it stands, as kubectl does.
func addMembers(index map[string]entry, node *yaml.Node) {
	if node = followed(node); node.Kind == yaml.SequenceNode {
		for _, merged := range slices.Backward(node.Content) {
			addMembers(index, merged)
		}
		return
	}
	for pair := range slices.Chunk(node.Content, 2) {
		if pair[0].Tag == "!!merge" {
			addMembers(index, pair[1])
		} else {
			index[followed(pair[0]).Value] = entry{pair[0], pair[1]}
		}
	}
}

func followed(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// Duplicates lists the keys that were written twice. The last value counts.
func (d *Document) Duplicates() []*field.Path {
	if d.origin == nil || !d.origin.mayRepeat || d.origin.tree() == nil {
		return nil
	}
	return appendDuplicates(nil, d.origin.follow("").value, nil, "")
}

func appendDuplicates(found []*field.Path, node *yaml.Node, path *field.Path, name string) []*field.Path {
	switch node = followed(node); node.Kind {
	case yaml.SequenceNode:
		for i, item := range node.Content {
			found = appendDuplicates(found, item, path.Index(i), "")
		}
	case yaml.MappingNode:
		child := schema.Child
		if name == "tags" || name == "labels" || name == "annotations" {
			child = rules.Key
		}
		seen := map[string]int{}
		for pair := range slices.Chunk(node.Content, 2) {
			key := followed(pair[0]).Value
			if pair[0].Tag == "!!merge" {
				continue
			}
			if seen[key]++; seen[key] == 2 {
				found = append(found, child(path, key))
			}
			found = appendDuplicates(found, pair[1], child(path, key), key)
		}
	}
	return found
}
