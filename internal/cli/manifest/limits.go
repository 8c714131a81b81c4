package manifest

import (
	"bytes"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
)

// The limits on input. Past one, the file or document is refused before the work is done.
const (
	MaxFileBytes        = 256 << 20
	MaxDocumentsPerFile = 200_000
	// MaxDocumentBytes also bounds a JSON stream, and a List not laid out as by kubectl, which are parsed whole.
	MaxDocumentBytes = 32 << 20
	// MaxEntries bounds a document's keys and items, since each costs far more memory than text.
	MaxEntries = 500_000
	MaxDepth   = 500
	// MaxAliasBytes bounds what aliases and merges add to a document.
	MaxAliasBytes = 4 << 20
)

var (
	fileTooLarge     = fmt.Sprintf("the file is over the limit of %d MiB. Split it", MaxFileBytes>>20)
	tooManyDocuments = fmt.Sprintf("the file is over the limit of %d documents. Split it", MaxDocumentsPerFile)
	documentTooLarge = fmt.Sprintf("the document is over the limit of %d MiB, so the rest of the file was not read. Split it", MaxDocumentBytes>>20)
	tooManyEntries   = fmt.Sprintf("the document is over the limit of %d lines and entries. Split it", MaxEntries)
	tooDeep          = fmt.Sprintf("the document is nested past the limit of %d levels", MaxDepth)
	tooManyAliases   = fmt.Sprintf("aliases expand the document past the limit of %d MiB", MaxAliasBytes>>20)
)

// The marks that can open an entry.
var (
	jsonEntryMarks = []string{",", "[", "{"}
	yamlEntryMarks = append([]string{"\n", "\r", "\u0085", "\u2028", "\u2029", "- ", "? "}, jsonEntryMarks...)
)

// overEntryLimit counts marks, since a parser cannot be stopped midway.
func overEntryLimit(text []byte, marks []string) bool {
	if len(text) <= MaxEntries {
		return false
	}
	entries := 0
	for _, mark := range marks {
		entries += bytes.Count(text, []byte(mark))
	}
	return entries > MaxEntries
}

// overDocumentLimit lets a file be refused before its first document is checked. It
// misses a separator that straddles two blocks, so the splitter has the last word.
func overDocumentLimit(file io.ReaderAt, size int64) bool {
	separator := []byte("\n---")
	if size <= MaxDocumentsPerFile*int64(len(separator)) {
		return false
	}
	block := make([]byte, 1<<20)
	for offset, count := int64(0), 0; offset < size; offset += int64(len(block)) {
		read, _ := file.ReadAt(block, offset) // The splitter meets the same error, and reports it.
		if count += bytes.Count(block[:read], separator); count > MaxDocumentsPerFile {
			return true
		}
	}
	return false
}

func overDepthLimit(json []byte) bool {
	if bytes.Count(json, []byte("{"))+bytes.Count(json, []byte("[")) <= MaxDepth {
		return false
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(json), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for decoder.StackDepth() <= MaxDepth {
		if _, err := decoder.ReadToken(); err != nil {
			return false
		}
	}
	return true
}

// expansion measures what aliases add to a document, without making it.
type expansion struct {
	// sizes holds the anchors whose values are complete.
	sizes   map[*yaml.Node]int
	aliased int
	// culprit is the first alias that is refused.
	culprit *yaml.Node
	problem string
}

// measure is roughly the length of the node's JSON.
func (e *expansion) measure(node *yaml.Node) int {
	const punctuation = 4
	size := len(node.Value) + punctuation
	if node.Kind == yaml.AliasNode && e.culprit == nil {
		target, complete := e.sizes[node.Alias]
		size, e.aliased = target, e.aliased+target
		switch {
		case !complete:
			e.culprit, e.problem = node, "this alias is inside the value that it refers to"
		case e.aliased > MaxAliasBytes:
			e.culprit, e.problem = node, tooManyAliases
		}
	}
	for _, child := range node.Content {
		size += e.measure(child)
	}
	if node.Anchor != "" {
		e.sizes[node] = size
	}
	return size
}
