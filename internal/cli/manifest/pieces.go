package manifest

import (
	"bytes"
	"slices"
	"strings"
)

// A dump of a large cluster is one document, too large to parse whole or on one core. So from
// longListBytes on, a List that kubectl printed is cut between its items. Its further pieces
// are small, since one takes forty times its size while it is parsed.
const (
	longListBytes = 1 << 20
	pieceBytes    = 32 << 10
)

// listForm is how kubectl lays a List out.
type listForm struct {
	// head and tail enclose the items. Each starts with opener, and all but the last end in separator.
	head, opener, separator, tail string
	// indent starts every other line of an item.
	indent string
}

var listForms = []listForm{
	{head: "apiVersion: v1\nitems:\n", opener: "- ", tail: "kind: List\n", indent: " "},
	{
		head: "{\n    \"apiVersion\": \"v1\",\n    \"items\": [\n", opener: "        {\n", separator: ",\n",
		tail: "], \"kind\": \"List\"}\n", indent: "        ",
	},
}

// cutList looks at the line that starts at start. If that opens an item of a long List,
// it emits the items above as a List of their own, and leaves only a head above the line.
func (s *splitter) cutList(current *chunk, start, line int, emit func(chunk)) {
	if s.list == nil {
		if i := slices.IndexFunc(listForms, func(form listForm) bool { return string(s.buffer) == form.head }); i >= 0 {
			s.list, s.cutFrom = &listForms[i], longListBytes
		}
		return
	}
	form, text := s.list, s.buffer[start:]
	switch opens := bytes.HasPrefix(text, []byte(form.opener)); {
	case opens && start >= s.cutFrom:
		current.text = slices.Concat(bytes.TrimSuffix(s.buffer[:start], []byte(form.separator)), []byte(form.tail))
		emit(*current)
		*current = chunk{line: line - strings.Count(form.head, "\n")}
		s.buffer, s.cutFrom = append(s.buffer[:len(form.head)], text...), pieceBytes
	case !opens && len(text) > len("\n") && !bytes.HasPrefix(text, []byte(form.indent)):
		s.list = nil
	}
}
