//go:build e2e

package install_test

import (
	"debug/buildinfo"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/test/awssim"
	"github.com/nodegate/nodegate/test/controlplane"
)

const module = "github.com/nodegate/nodegate"

// fromArchive packs a binary of the usual build, since a release's flags would recompile every dependency.
func fromArchive(folder string) string {
	dist := GinkgoT().TempDir()
	makeTarget("archives", "VERSION=v1.2.3", "IMG=nodegate:v1.2.3", "DIST="+dist, "BINARIES="+must(cp.Build()))
	archive := fmt.Sprintf("nodegate_v1.2.3_%s_%s.tar.gz", runtime.GOOS, runtime.GOARCH)

	verify := exec.Command("sha256sum", "--check", "checksums.txt")
	verify.Dir, verify.Env = dist, append(os.Environ(), "LC_ALL=C")
	Expect(run(verify)).To(Equal("install.yaml: OK\nnodegate-1.2.3.tgz: OK\n" + archive + ": OK"))
	Expect(run(helm("default", "template", "nodegate", filepath.Join(dist, "nodegate-1.2.3.tgz"), "--set=image.repository=nodegate"))).
		To(ContainSubstring(`image: "nodegate:v1.2.3"`))

	run(exec.Command("tar", "-xzf", filepath.Join(dist, archive), "-C", folder))
	Expect(run(exec.Command(filepath.Join(folder, "kubectl-nodegate"), "--help"))).To(ContainSubstring("kubectl nodegate"))
	return filepath.Join(folder, "nodegate")
}

// fromGit installs the last commit. It shares the module cache, on whose paths the build cache depends.
func fromGit(folder string) string {
	modules := run(exec.Command("go", "env", "GOMODCACHE"))
	// A build leaves out of the cache some go.mod files that an install reads.
	proxies := "file://" + filepath.Join(modules, "cache", "download") + "," + run(exec.Command("go", "env", "GOPROXY"))
	install := exec.Command("go", "install", "-modcacherw", "-ldflags=-s -w", module+"@HEAD")
	install.Dir = folder
	install.Env = append(os.Environ(), "GOBIN="+folder, "GOPRIVATE="+module, "GONOPROXY="+module,
		"GOPROXY="+proxies, "GOSUMDB=off", "GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://"+controlplane.Path()+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+module)
	run(install)

	binary := filepath.Join(folder, "nodegate")
	version := must(buildinfo.ReadFile(binary)).Main.Version
	DeferCleanup(os.RemoveAll, filepath.Join(modules, module+"@"+version))
	Expect(run(exec.Command(binary, "version"))).To(MatchRegexp(`^nodegate v\d`))
	return binary
}

var _ = Describe("outside the checkout", Ordered, ContinueOnFailure, func() {
	// StartManager applies the shipped roles once, for both entries.
	AfterAll(undeploy)

	DescribeTable("the binary runs check and manager",
		func(install func(folder string) string) {
			folder := GinkgoT().TempDir()
			binary := install(folder)
			GinkgoT().Chdir(folder)

			manifest := string(must(os.ReadFile(sample("nodegate_v1alpha1_launchclass"))))
			run(fed(exec.Command(binary, "check", "-f", "-"), manifest))
			denied := fed(exec.Command(binary, "check", "-f", "-"), manifest+"    aws:team: platform\n")
			Expect(printed(denied)).To(ContainSubstring("tags.reserved-prefix"))
			Expect(denied.ProcessState.ExitCode()).To(Equal(1))

			Expect(cp.Install(controlplane.Nodegate)).To(Succeed())
			DeferCleanup(removeCRDs)
			aws := must(awssim.Start(awssim.Options{}))
			DeferCleanup(aws.Close)
			kubernetes := must(cp.KubernetesVersion()).String()
			aws.SeedAccount("demo", kubernetes)
			must(aws.PublishRelease(awssim.Release{Family: "bottlerocket", Version: "v1.49.0", KubernetesVersion: kubernetes}))
			manager := must(cp.StartManager(ctx, controlplane.ManagerOptions{Binary: binary, AWSEnv: aws.Env(), Log: GinkgoWriter}))
			DeferCleanup(manager.Stop)
			run(fed(cp.Kubectl("apply", "-f", "-"), manifest))
			Expect(kubectl("wait", "launchclass/workers", "--for=condition=Ready", "--timeout=2m")).To(HaveSuffix("condition met"))
		},
		Entry("installed from a release archive", fromArchive),
		Entry("installed by go install from a git URL", fromGit),
	)
})
