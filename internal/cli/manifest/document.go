// Package manifest turns files, folders and standard input into Kubernetes
// objects. It gives them the meaning that kubectl would, and remembers where
// each field was written.
package manifest

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/rules/schema"
)

// Document is one Kubernetes object. Each item of a List is a Document.
type Document struct {
	// File is the path as the user gave it, or StdinName.
	File string
	// Line is where the object starts, counted from the top of the file.
	Line int

	APIVersion, Kind string
	Name, Namespace  string

	root value
}

// JSON renders the object as kubectl would send it. A kind that nobody asks for is never rendered.
func (d *Document) JSON() []byte {
	const typicalSize = 2048
	return d.root.appendJSON(make([]byte, 0, typicalSize))
}

// Duplicates lists the keys that were written twice. The last value counts.
func (d *Document) Duplicates() []*field.Path {
	if !d.root.holdsRepeat {
		return nil
	}
	return d.root.appendDuplicates(nil, nil)
}

func (v *value) appendDuplicates(found []*field.Path, path *field.Path) []*field.Path {
	for i := range v.children {
		child := &v.children[i]
		var here *field.Path
		switch {
		case v.kind == listKind:
			here = path.Index(i)
		case v.key == "tags" || v.key == "labels" || v.key == "annotations":
			here = rules.Key(path, child.key)
		default:
			here = schema.Child(path, child.key)
		}
		if child.repeated {
			found = append(found, here)
		}
		if child.holdsRepeat {
			found = child.appendDuplicates(found, here)
		}
	}
	return found
}

// Error is input that could not be read. Its message never quotes that input.
type Error struct {
	File string `json:"file"`
	// Line is 0 where the whole file is at fault.
	Line    int    `json:"line"`
	Message string `json:"message"`

	// stray marks well-formed content that does not even resemble a Kubernetes object.
	stray bool
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.File + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

func errorAt(line int, message string) *Error {
	return &Error{Line: line, Message: message}
}
