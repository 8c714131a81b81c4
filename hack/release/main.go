// Command release packs built binaries into archives and a container image, and writes checksums.
// The same binaries always give the same bytes.
package main

import (
	"crypto/sha256"
	"debug/buildinfo"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

type release struct {
	version, out, image, license string
}

func main() {
	log.SetFlags(0)
	r := release{license: "LICENSE"}
	flag.StringVar(&r.version, "version", "", "the release's version, such as v0.1.0")
	flag.StringVar(&r.out, "out", "dist", "folder to write to")
	flag.StringVar(&r.image, "image", "", "name and tag of the image; without it, none is built")
	flag.Parse()
	if err := r.write(flag.Args()); err != nil {
		log.Fatal("release: ", err)
	}
}

var versionPattern = regexp.MustCompile(`^v\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?$`)

func (r release) write(paths []string) error {
	if !versionPattern.MatchString(r.version) {
		return fmt.Errorf("version %q is not like v0.1.0 or v0.1.0-rc.1", r.version)
	}
	if len(paths) == 0 {
		return errors.New("name the binaries to pack")
	}
	license, err := os.ReadFile(r.license)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(r.out, 0o755); err != nil {
		return err
	}
	var linux []binary
	for _, path := range paths {
		b, err := readBinary(path)
		if err != nil {
			return err
		}
		if err := writeArchive(r.file(b, ".tar.gz"), b, license); err != nil {
			return err
		}
		if b.os == "linux" {
			linux = append(linux, b)
		}
	}
	if r.image != "" {
		if err := r.writeImages(linux, license); err != nil {
			return err
		}
	}
	return r.writeChecksums()
}

func (r release) file(b binary, suffix string) string {
	return filepath.Join(r.out, fmt.Sprintf("nodegate_%s_%s_%s%s", r.version, b.os, b.arch, suffix))
}

type binary struct {
	path, os, arch string
	content        []byte
}

func readBinary(path string) (binary, error) {
	b := binary{path: path}
	info, err := buildinfo.ReadFile(path)
	if err != nil {
		return b, err
	}
	for _, setting := range info.Settings {
		switch setting.Key {
		case "GOOS":
			b.os = setting.Value
		case "GOARCH":
			b.arch = setting.Value
		}
	}
	b.content, err = os.ReadFile(path)
	return b, err
}

const checksumsFile = "checksums.txt"

// writeChecksums covers every file of the folder, in the format of sha256sum.
func (r release) writeChecksums() error {
	entries, err := os.ReadDir(r.out)
	if err != nil {
		return err
	}
	var sums strings.Builder
	for _, entry := range entries {
		if entry.IsDir() || entry.Name() == checksumsFile {
			continue
		}
		content, err := os.ReadFile(filepath.Join(r.out, entry.Name()))
		if err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(content), entry.Name())
	}
	return os.WriteFile(filepath.Join(r.out, checksumsFile), []byte(sums.String()), 0o644)
}
