package manifest

import (
	"bytes"
	"errors"
	"io"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// parse reads a chunk as kubectl does: as a stream of JSON values if it is one, else as YAML.
func parse(c chunk) ([]value, *Error) {
	text := bytes.TrimLeft(c.text, jsonSpace)
	if !bytes.HasPrefix(text, []byte("{")) {
		return parseYAML(c)
	}
	values, jsonErr := parseJSON(c)
	if jsonErr == nil || jsonErr.Message == tooDeep || jsonErr.Message == tooManyEntries {
		return values, jsonErr
	}
	roots, yamlErr := parseYAML(c)
	meantAsJSON := bytes.HasPrefix(bytes.TrimLeft(text[1:], jsonSpace), []byte(`"`))
	if yamlErr != nil && meantAsJSON {
		return values, jsonErr
	}
	return roots, yamlErr
}

const jsonSpace = " \t\r\n"

// parseJSON returns the values that come before an error, too.
func parseJSON(c chunk) ([]value, *Error) {
	reader := jsonReader{
		chunk:   c,
		decoder: jsontext.NewDecoder(bytes.NewBuffer(c.text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)),
		line:    c.line,
	}
	var values []value
	for len(bytes.TrimLeft(c.text[reader.decoder.InputOffset():], jsonSpace)) > 0 {
		v, err := reader.read(0)
		if err != nil {
			return values, err
		}
		values = append(values, v)
	}
	return values, nil
}

type jsonReader struct {
	chunk   chunk
	decoder *jsontext.Decoder
	entries int
	// line holds offset, and starts at lineStart.
	offset, line, lineStart int
}

// advance moves to the start of the next token.
func (r *jsonReader) advance() (line, column int32) {
	text := r.chunk.text
	for r.offset = max(r.offset, int(r.decoder.InputOffset())); r.offset < len(text); r.offset++ {
		switch text[r.offset] {
		case '\n':
			r.line, r.lineStart = r.line+1, r.offset+1
		case ' ', '\t', '\r', ',', ':':
		default:
			return int32(r.line), int32(r.offset - r.lineStart + 1)
		}
	}
	return int32(r.line), 1
}

func (r *jsonReader) read(depth int) (v value, failure *Error) {
	line, column := r.advance()
	if depth > MaxDepth {
		return v, errorAt(r.line, tooDeep)
	}
	token, err := r.decoder.ReadToken()
	if err != nil {
		return v, r.syntaxError(err)
	}
	switch token.Kind() {
	case '{', '[':
		v, failure = r.readChildren(token.Kind() == '{', depth)
	case '"':
		v = value{kind: stringKind, text: token.String()}
	case 't', 'f':
		v = value{kind: literalKind, text: token.String()}
	case '0':
		v, failure = r.number(token.String())
	}
	v.line, v.column = line, column
	return v, failure
}

func (r *jsonReader) readChildren(isObject bool, depth int) (value, *Error) {
	var children []value
	for next := r.decoder.PeekKind(); next != '}' && next != ']'; next = r.decoder.PeekKind() {
		if r.entries++; r.entries > MaxEntries {
			return value{}, errorAt(r.chunk.line, tooManyEntries)
		}
		child, err := r.read(depth + 1)
		if key := child; err == nil && isObject {
			child, err = r.read(depth + 1)
			child.key, child.line, child.column = key.text, key.line, key.column
		}
		if err != nil {
			return value{}, err
		}
		children = append(children, child)
	}
	r.advance()
	if _, err := r.decoder.ReadToken(); err != nil {
		return value{}, r.syntaxError(err)
	}
	if isObject {
		return newObject(children), nil
	}
	return newList(children), nil
}

// number writes 3000.0 as 3000, which is what kubectl sends.
func (r *jsonReader) number(text string) (value, *Error) {
	if _, err := strconv.ParseInt(text, 10, 64); err == nil {
		return value{kind: literalKind, text: text}, nil
	}
	number, _ := strconv.ParseFloat(text, 64) // Out of range gives an infinity, which has no literal.
	v, ok := literal(number)
	if !ok {
		return v, errorAt(r.line, "invalid JSON: this number is too large")
	}
	return v, nil
}

// syntaxError has its own words because the decoder's quote the input.
func (r *jsonReader) syntaxError(err error) *Error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errorAt(r.chunk.lineAt(len(r.chunk.text)-1), "invalid JSON: the text ends inside an object")
	}
	line := r.line
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		line = r.chunk.lineAt(int(syntax.ByteOffset))
	}
	if bytes.HasPrefix(r.chunk.text[max(r.offset-1, 0):], []byte("{{")) {
		return errorAt(line, "invalid JSON: "+unrenderedTemplate)
	}
	return errorAt(line, "invalid JSON: unexpected character. Look for a missing or extra comma, quote or bracket")
}
