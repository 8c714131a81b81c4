package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"os"
)

// entry is a folder if its name ends in a slash, a symbolic link if it has a target, and else a file.
type entry struct {
	name, target string
	mode         int64
	content      []byte
}

func writeArchive(path string, b binary, license []byte) error {
	archive, err := tarGzip([]entry{
		{name: "nodegate", mode: 0o755, content: b.content},
		{name: "kubectl-nodegate", mode: 0o755, target: "nodegate"},
		{name: "LICENSE", mode: 0o644, content: license},
	})
	if err != nil {
		return err
	}
	return os.WriteFile(path, archive, 0o644)
}

// tarGzip records no time and no owner but root.
func tarGzip(entries []entry) ([]byte, error) {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	for _, e := range entries {
		header := &tar.Header{Name: e.name, Linkname: e.target, Mode: e.mode, Size: int64(len(e.content))}
		if e.target != "" {
			header.Typeflag = tar.TypeSymlink
		}
		if err := archive.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := archive.Write(e.content); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.Close(), compressed.Close())
	return out.Bytes(), err
}
