package terminal

import (
	"bytes"
	"io"
)

// Most output is shorter than this, and so comes after all that standard error had to say.
const heldBytes = 1 << 20

// Lines holds output back, and passes on only whole lines before Flush, since redrawn Progress would erase a partial one.
type Lines struct {
	To   io.Writer
	held bytes.Buffer
}

// Write implements io.Writer.
func (l *Lines) Write(text []byte) (n int, err error) {
	l.held.Write(text)
	if l.held.Len() >= heldBytes {
		_, err = l.To.Write(l.held.Next(bytes.LastIndexByte(l.held.Bytes(), '\n') + 1))
	}
	return len(text), err
}

// Flush passes on the rest.
func (l *Lines) Flush() error {
	_, err := l.held.WriteTo(l.To)
	return err
}
