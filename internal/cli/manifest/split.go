package manifest

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// chunk is the text between two "---" lines.
type chunk struct {
	text []byte
	// line is the file's line on which text starts.
	line int
	// badSeparator says that the "---" line above has more than a comment after it.
	badSeparator bool
}

func (c chunk) lineAt(offset int) int {
	return c.line + bytes.Count(c.text[:min(max(offset, 0), len(c.text))], []byte("\n"))
}

// maxChunkLines ends a flood of short lines early. It leaves room for a stream of indented JSON objects.
const maxChunkLines = 4 * MaxEntries

// splitter cuts a stream where kubectl would. Unlike kubectl's reader it counts
// lines, bounds its memory, and goes on after a bad separator.
type splitter struct {
	reader *bufio.Reader
	buffer []byte
	// list is set among the items of a List that kubectl printed, and cutFrom is the size at which its piece ends.
	list    *listForm
	cutFrom int
}

func newSplitter() *splitter {
	return &splitter{reader: bufio.NewReader(nil)}
}

// split hands each chunk that is not blank to emit, which may keep it.
func (s *splitter) split(input io.Reader, emit func(chunk)) *Error {
	limited := &io.LimitedReader{R: input, N: MaxFileBytes + 1}
	s.reader.Reset(transform.NewReader(limited, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	s.buffer, s.list = s.buffer[:0], nil
	current, documents := chunk{line: 1}, 0
	for line := 1; ; line++ {
		start := len(s.buffer)
		err := s.appendLine()
		atEnd := errors.Is(err, io.EOF)
		switch {
		case limited.N == 0:
			return errorAt(0, fileTooLarge)
		case len(s.buffer) > MaxDocumentBytes:
			return errorAt(current.line, documentTooLarge)
		case line-current.line > maxChunkLines:
			return errorAt(current.line, tooManyEntries)
		case err != nil && !atEnd:
			return fileError(err)
		}
		rest, isSeparator := bytes.CutPrefix(s.buffer[start:], []byte("---"))
		if !isSeparator && !atEnd {
			s.cutList(&current, start, line, emit)
			continue
		}
		if documents++; documents > MaxDocumentsPerFile+1 {
			return errorAt(current.line, tooManyDocuments)
		}
		if text := s.buffer[:start]; current.badSeparator || len(bytes.TrimSpace(text)) > 0 {
			current.text = bytes.Clone(text)
			emit(current)
		}
		if atEnd {
			return nil
		}
		rest = bytes.TrimSpace(rest)
		current = chunk{line: line + 1, badSeparator: len(rest) > 0 && rest[0] != '#'}
		s.buffer, s.list = s.buffer[:0], nil
	}
}

// appendLine adds one line, ended by "\n" whatever ended it in the file.
func (s *splitter) appendLine() error {
	for first := true; len(s.buffer) <= MaxDocumentBytes; first = false {
		part, more, err := s.reader.ReadLine()
		if err != nil && (first || !errors.Is(err, io.EOF)) {
			return err
		}
		s.buffer = append(s.buffer, part...)
		if !more {
			break
		}
	}
	s.buffer = append(s.buffer, '\n')
	return nil
}
