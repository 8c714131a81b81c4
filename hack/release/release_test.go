package main

import (
	"archive/tar"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/validate"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/util/cert"
)

func TestRelease(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "release")
}

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

// program builds an empty main for linux, which is static unless a flag says otherwise.
func program(flags ...string) string {
	GinkgoHelper()
	folder := GinkgoT().TempDir()
	Expect(os.WriteFile(filepath.Join(folder, "main.go"), []byte("package main\nfunc main() {}\n"), 0o600)).To(Succeed())
	build := exec.Command("go", append(append([]string{"build", "-o", "program"}, flags...), "main.go")...)
	build.Dir, build.Env, build.Stderr = folder, append(os.Environ(), "GOOS=linux"), GinkgoWriter
	Expect(build.Run()).To(Succeed())
	return filepath.Join(folder, "program")
}

func filesOf(image v1.Image) map[string][]byte {
	GinkgoHelper()
	files := map[string][]byte{}
	archive := tar.NewReader(mutate.Extract(image))
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files
		}
		Expect(err).NotTo(HaveOccurred())
		Expect(header.Mode&0o026).To(BeEquivalentTo(0o004), "others may read %s and not write it", header.Name)
		if header.Typeflag == tar.TypeReg {
			files[header.Name] = must(io.ReadAll(archive))
		}
	}
}

var _ = Describe("a release", func() {
	var r release
	BeforeEach(func() {
		r = release{version: "v1.2.3", out: GinkgoT().TempDir(), image: "nodegate:v1.2.3", license: "../../LICENSE"}
	})

	It("has a non-root image of the binary, the licence and the roots that AWS's endpoints chain to", func() {
		path := program()
		Expect(r.write([]string{path})).To(Succeed())

		top := must(layout.ImageIndexFromPath(filepath.Join(r.out, "image")))
		Expect(validate.Index(top)).To(Succeed())
		index := must(top.ImageIndex(must(top.IndexManifest()).Manifests[0].Digest))
		manifests := must(index.IndexManifest()).Manifests
		Expect(manifests).To(ConsistOf(HaveField("Platform.String()", "linux/"+runtime.GOARCH)))
		image := must(index.Image(manifests[0].Digest))
		config := must(image.ConfigFile()).Config
		Expect(config.User).To(Equal("65532:65532"))
		Expect(config.Entrypoint).To(Equal([]string{"/nodegate"}))

		files := filesOf(image)
		Expect(files).To(HaveLen(3))
		Expect(files).To(HaveKey("LICENSE"))
		Expect(files["nodegate"]).To(Equal(must(os.ReadFile(path))))
		Expect(cert.ParseCertsPEM(files["etc/ssl/certs/ca-certificates.crt"])).
			To(ContainElement(HaveField("Subject.CommonName", "Amazon Root CA 1")))

		tag := must(name.NewTag(r.image))
		loadable := must(tarball.ImageFromPath(filepath.Join(r.out, "nodegate_v1.2.3_linux_"+runtime.GOARCH+".image.tar"), &tag))
		Expect(loadable.ConfigName()).To(Equal(must(image.ConfigName())))
	})

	It("gives the same bytes when it is made again", func() {
		paths := []string{program()}
		Expect(r.write(paths)).To(Succeed())
		first := must(os.ReadFile(filepath.Join(r.out, checksumsFile)))
		Expect(string(first)).To(MatchRegexp(`^[0-9a-f]{64}  \S+\.image\.tar\n[0-9a-f]{64}  \S+\.tar\.gz\n$`))
		Expect(r.write(paths)).To(Succeed())
		Expect(os.ReadFile(filepath.Join(r.out, checksumsFile))).To(Equal(first))
	})

	It("refuses a binary that could not start in the image", func() {
		Expect(r.write([]string{program("-buildmode=pie")})).
			To(MatchError(HaveSuffix("needs a dynamic loader, which the image lacks: build it with CGO_ENABLED=0")))
	})

	It("refuses a version that Go and Helm would not both take", func() {
		r.version = "1.2"
		Expect(r.write(nil)).To(MatchError(`version "1.2" is not like v0.1.0 or v0.1.0-rc.1`))
	})
})
