package manifest

import (
	"bytes"
	"fmt"
)

// The limits on input. Past one, the file or document is refused before the work is done.
const (
	MaxFileBytes        = 256 << 20
	MaxDocumentsPerFile = 200_000
	// MaxDocumentBytes also bounds a JSON stream, and a List not laid out as by kubectl, which are parsed whole.
	MaxDocumentBytes = 32 << 20
	// MaxEntries bounds a document's keys and items, since each costs far more memory than text.
	MaxEntries = 2_000_000
	MaxDepth   = 500
	// MaxAliasBytes bounds what aliases and merges add to a document.
	MaxAliasBytes = 4 << 20
)

var (
	fileTooLarge     = fmt.Sprintf("the file is over the limit of %d MiB. Split it", MaxFileBytes>>20)
	tooManyDocuments = fmt.Sprintf("the file is over the limit of %d documents, so the rest was not read. Split it", MaxDocumentsPerFile)
	documentTooLarge = fmt.Sprintf("the document is over the limit of %d MiB, so the rest of the file was not read. Split it", MaxDocumentBytes>>20)
	tooManyEntries   = fmt.Sprintf("the document is over the limit of %d lines and entries. Split it", MaxEntries)
	tooDeep          = fmt.Sprintf("the document is nested past the limit of %d levels", MaxDepth)
	tooManyAliases   = fmt.Sprintf("aliases expand the document past the limit of %d MiB", MaxAliasBytes>>20)
)

// overEntryLimit counts every mark that can open an entry, since the YAML parser cannot be stopped midway.
func overEntryLimit(text []byte) bool {
	if len(text) <= MaxEntries {
		return false
	}
	entries := 0
	for _, mark := range []string{"\n", "\r", "\u0085", "\u2028", "\u2029", ",", "[", "{", "- ", "? "} {
		entries += bytes.Count(text, []byte(mark))
	}
	return entries > MaxEntries
}
