// Package manifest turns files, folders and standard input into Kubernetes
// objects. Their values come from kubectl's own YAML library. Where a field was
// written is worked out only on request, since few objects have a finding.
package manifest

import "fmt"

// Document is one Kubernetes object. Each item of a List is a Document. Use it from one goroutine at a time.
type Document struct {
	// File is the path as the user gave it, or StdinName.
	File string

	APIVersion, Kind string
	Name, Namespace  string

	json []byte
	// origin is nil for an object that was not read from text.
	origin *origin
}

// Stored makes a Document of an object that an API server gave. It has no positions.
func Stored(source string, object []byte) *Document {
	document := membersOf(object).describe(object)
	document.File = source
	return document
}

// JSON is the object as kubectl would send it. It must not be changed.
func (d *Document) JSON() []byte { return d.json }

// Line is where the object starts, counted from the top of the file, or 0 if it is in none.
func (d *Document) Line() int {
	if d.origin == nil {
		return 0
	}
	return d.origin.line()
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
