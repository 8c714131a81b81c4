package check

import (
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/nodegate/nodegate/internal/cli/terminal"
	"github.com/nodegate/nodegate/internal/rules"
)

// Presentation is what a format needs beside the report.
type Presentation struct {
	// FailOn is the least severity that fails the run.
	FailOn  rules.Severity
	Painter terminal.Painter
	// Version is nodegate's, and Rules its catalogue.
	Version string
	Rules   []rules.Description
}

// Formats are the ways to write a report, by the name that --output takes.
var Formats = map[string]func(io.Writer, Source, Presentation) error{
	"text": writeText, "json": writeReport, "sarif": writeSARIF, "junit": writeJUnit,
}

func writeReport(w io.Writer, source Source, _ Presentation) error {
	var out struct {
		Results streamed[*Result] `json:"results"`
		Report
	}
	out.Results = func(emit func(*Result)) { out.Report = *source(emit) }
	return WriteJSON(w, &out)
}

// streamed is an array that is written as it is made. Making it may fill in the fields that come after it.
type streamed[T any] func(emit func(T))

// MarshalJSONTo implements json.MarshalerTo.
func (s streamed[T]) MarshalJSONTo(encoder *jsontext.Encoder) error {
	err := encoder.WriteToken(jsontext.BeginArray)
	s(func(item T) {
		if err == nil {
			err = json.MarshalEncode(encoder, item)
		}
	})
	if err != nil {
		return err
	}
	return encoder.WriteToken(jsontext.EndArray)
}

// WriteJSON writes a command's output.
func WriteJSON[T any](w io.Writer, value T) error {
	// A file's name need not be UTF-8.
	return json.MarshalEncode(jsontext.NewEncoder(w, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true)), value)
}

// title is the object as messages name it.
func (r *Result) title() string {
	name := strings.TrimPrefix(r.Namespace+"/"+r.Name, "/")
	if r.Name == "" {
		name = "(no name)"
	}
	return Printable(r.Kind) + " " + Printable(name)
}

// Printable quotes text that could break a line or steer a terminal, and leaves other text as it is.
func Printable(text string) string {
	if strings.ContainsFunc(text, rules.Disruptive) {
		return strconv.Quote(text)
	}
	return text
}
