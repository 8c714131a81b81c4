// Package terminal holds what a command does differently when a person is watching.
package terminal

import (
	"io"
	"os"

	"golang.org/x/term"
)

// Colour is an ANSI style.
type Colour string

// The colours in use.
const (
	Red    Colour = "1;31"
	Yellow Colour = "1;33"
	Green  Colour = "32"
	Faint  Colour = "2"
)

// Painter colours text. Its zero value leaves text plain.
type Painter struct{ on bool }

// PainterFor colours only for a terminal, and honours NO_COLOR.
func PainterFor(w io.Writer) Painter {
	return Painter{on: isTerminal(w) && os.Getenv("NO_COLOR") == ""}
}

// Paint returns the text in a colour.
func (p Painter) Paint(colour Colour, text string) string {
	if !p.on || colour == "" {
		return text
	}
	return "\x1b[" + string(colour) + "m" + text + "\x1b[0m"
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}
