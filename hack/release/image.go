package main

import (
	"bytes"
	"debug/elf"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"golang.org/x/crypto/x509roots/fallback/bundle"
)

// writeImages writes a file for `docker load` for each binary, and an OCI layout of them all to push.
func (r release) writeImages(binaries []binary, license []byte) error {
	tag, err := name.NewTag(r.image)
	if err != nil {
		return fmt.Errorf("image %q: %w", r.image, err)
	}
	if len(binaries) == 0 {
		return errors.New("an image needs a binary for linux")
	}
	var index v1.ImageIndex = empty.Index
	for _, b := range binaries {
		image, err := r.newImage(b, license)
		if err != nil {
			return err
		}
		if err := tarball.WriteToFile(r.file(b, ".image.tar"), tag, image); err != nil {
			return err
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{
			Add: image, Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: b.os, Architecture: b.arch}},
		})
	}
	folder := filepath.Join(r.out, "image")
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	_, err = layout.Write(folder, mutate.AppendManifests(empty.Index, mutate.IndexAddendum{Add: index}))
	return err
}

func (r release) newImage(b binary, license []byte) (v1.Image, error) {
	if err := requireStatic(b); err != nil {
		return nil, err
	}
	files, err := tarGzip([]entry{
		{name: "LICENSE", mode: 0o644, content: license},
		{name: "etc/", mode: 0o755},
		{name: "etc/ssl/", mode: 0o755},
		{name: "etc/ssl/certs/", mode: 0o755},
		{name: "etc/ssl/certs/ca-certificates.crt", mode: 0o644, content: certificateAuthorities()},
		{name: "nodegate", mode: 0o755, content: b.content},
	})
	if err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(files)), nil }
	layer, err := tarball.LayerFromOpener(open, tarball.WithMediaType(types.OCILayer))
	if err != nil {
		return nil, err
	}
	base := mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON)
	image, err := mutate.ConfigFile(base, &v1.ConfigFile{
		OS: b.os, Architecture: b.arch, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{
			Entrypoint: []string{"/nodegate"},
			User:       "65532:65532",
			Labels: map[string]string{
				"org.opencontainers.image.title":    "nodegate",
				"org.opencontainers.image.version":  r.version,
				"org.opencontainers.image.licenses": "Apache-2.0",
			},
		},
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(image, layer)
}

func requireStatic(b binary) error {
	program, err := elf.NewFile(bytes.NewReader(b.content))
	if err != nil {
		return fmt.Errorf("%s: %w", b.path, err)
	}
	if slices.ContainsFunc(program.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
		return fmt.Errorf("%s needs a dynamic loader, which the image lacks: build it with CGO_ENABLED=0", b.path)
	}
	return nil
}

// certificateAuthorities is Mozilla's trust store, less the roots whose limits PEM cannot express.
func certificateAuthorities() []byte {
	var roots []byte
	for root := range bundle.Roots() {
		if root.Constraint == nil {
			roots = append(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate})...)
		}
	}
	return roots
}
