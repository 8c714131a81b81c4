package manifest

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	kubejson "k8s.io/apimachinery/pkg/util/json"
)

// parse reads a chunk as kubectl does: as a stream of JSON values if it is one, else as YAML.
func parse(c chunk) ([]*parsed, *Error) {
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
func parseJSON(c chunk) (values []*parsed, _ *Error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(c.text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	at, passed := Position{Line: c.line, Column: 1}, 0
	for {
		raw, err := decoder.ReadValue()
		if errors.Is(err, io.EOF) {
			return values, nil
		} else if err != nil {
			return values, jsonSyntaxError(c, err)
		}
		start := int(decoder.InputOffset()) - len(raw)
		at, passed = at.after(c.text[passed:start]), start
		value, failure := jsonValue(c.text[start:start+len(raw)], at)
		if failure != nil {
			return values, failure
		}
		values = append(values, value)
	}
}

// jsonValue decodes and encodes as kubectl does, which settles repeated keys and writes 3000.0 as 3000.
func jsonValue(text []byte, at Position) (*parsed, *Error) {
	if overEntryLimit(text, jsonEntryMarks) {
		return nil, errorAt(at.Line, tooManyEntries)
	}
	if overDepthLimit(text) {
		return nil, errorAt(at.Line, tooDeep)
	}
	var decoded any
	if kubejson.Unmarshal(text, &decoded) != nil {
		return nil, errorAt(at.Line, "invalid JSON: a number is too large")
	}
	encoded, _ := kubejson.Marshal(decoded) // It was just decoded.
	return &parsed{
		json: encoded, start: at, mayRepeat: !jsontext.Value(text).IsValid(),
		// JSON is YAML, but for surrogate pairs. The replacement moves nothing.
		tree:   lazyTree(bytes.ReplaceAll(bytes.ReplaceAll(text, []byte(`\ud`), []byte(`\u0`)), []byte(`\uD`), []byte(`\u0`))),
		offset: Position{Line: at.Line - 1, Column: at.Column - 1},
	}, nil
}

// jsonSyntaxError has its own words because the decoder's quote the input.
func jsonSyntaxError(c chunk, err error) *Error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok || errors.Is(err, io.ErrUnexpectedEOF) {
		return errorAt(c.lineAt(len(c.text)-1), "invalid JSON: the text ends inside an object")
	}
	offset := int(syntax.ByteOffset)
	switch line := c.lineAt(offset); {
	case strings.HasSuffix(syntax.Err.Error(), "max depth"):
		return errorAt(line, tooDeep)
	case bytes.HasPrefix(c.text[max(offset-1, 0):], []byte("{{")):
		return errorAt(line, "invalid JSON: "+unrenderedTemplate)
	default:
		return errorAt(line, "invalid JSON: unexpected character. Look for a missing or extra comma, quote or bracket")
	}
}
