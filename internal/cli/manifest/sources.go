package manifest

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// StdinName stands for standard input where a file's name is shown.
const StdinName = "<stdin>"

// Input names what to read.
type Input struct {
	// Paths are files, folders, or "-" for Stdin.
	Paths []string
	Stdin io.Reader
	// Relevant, if set, is asked about the text of each document that cannot be read. If it says no, that is no error.
	Relevant func(text []byte) bool
}

// source is one file to read, or the reason why a path gave none.
type source struct {
	name string
	// stream is set for standard input.
	stream io.Reader
	// inFolder marks a file that the user did not name.
	inFolder bool
	err      error
}

// sources yields each file once, in the order of the paths, and by name within a folder.
func (in Input) sources(yield func(source)) {
	seen := map[string]bool{}
	once := func(s source) {
		if key := filepath.Clean(s.name); !seen[key] {
			seen[key] = true
			yield(s)
		}
	}
	for _, path := range in.Paths {
		if path == "-" {
			once(source{name: StdinName, stream: in.Stdin})
		} else if info, err := os.Stat(path); err == nil && info.IsDir() {
			walk(path, once)
		} else {
			once(source{name: path, err: err})
		}
	}
}

// walk follows links to files but not to folders, which could loop.
func walk(folder string, yield func(source)) {
	// The separator makes a folder that is itself a link count. The callback returns no error.
	_ = filepath.WalkDir(folder+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			yield(source{name: path, err: err})
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path))):
			// Opening a pipe that nobody writes to would wait for ever.
			if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() {
				yield(source{name: path, inFolder: true, err: err})
			}
		}
		return nil
	})
}

func (s source) split(splitter *splitter, emit func(chunk)) *Error {
	if s.err != nil {
		return fileError(s.err)
	}
	if s.stream != nil {
		return splitter.split(s.stream, emit)
	}
	file, err := os.Open(s.name)
	if err != nil {
		return fileError(err)
	}
	defer func() { _ = file.Close() }()
	switch info, err := file.Stat(); {
	case err != nil:
		return fileError(err)
	case info.Size() > MaxFileBytes:
		return errorAt(0, fileTooLarge)
	case overDocumentLimit(file, info.Size()):
		return errorAt(0, tooManyDocuments)
	}
	return splitter.split(file, emit)
}

func fileError(err error) *Error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return errorAt(0, "cannot be read: "+err.Error())
}
