package manifest

import (
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Position is a place in a file. Both numbers count from 1.
type Position struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

// Locate finds where a field was written or, if it is absent, its nearest parent.
func (d *Document) Locate(path *field.Path) Position {
	at := &d.root
	// A path gives up its steps only as text.
	for rest := "." + path.String(); rest != ""; {
		child, after := at.step(rest)
		if child == nil {
			break
		}
		at, rest = child, after
	}
	return Position{Line: int(at.line), Column: int(at.column)}
}

// step follows the first step of a path that starts with "." or "[". Keys may
// hold those marks too, so it tries each place where the step could end.
func (v *value) step(path string) (child *value, rest string) {
	for end := len(path); end > 1; end = strings.LastIndexAny(path[:end], ".[") {
		if child := v.child(path[:end]); child != nil {
			return child, path[end:]
		}
	}
	return nil, ""
}

func (v *value) child(step string) *value {
	if name, ok := strings.CutPrefix(step, "."); ok {
		return v.member(name)
	}
	subscript, ok := strings.CutSuffix(step[1:], "]")
	if !ok {
		return nil
	}
	if v.kind == listKind {
		if i, err := strconv.Atoi(subscript); err == nil && 0 <= i && i < len(v.children) {
			return &v.children[i]
		}
		return nil
	}
	// Rules write a user's key with Go's escapes.
	if key, err := strconv.Unquote(`"` + subscript + `"`); err == nil {
		return v.member(key)
	}
	return v.member(subscript)
}
