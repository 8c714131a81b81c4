package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/test/awssim"
	"github.com/nodegate/nodegate/test/controlplane"
)

var programNames = []string{"nodegate", "kubectl-nodegate", "kubectl_complete-nodegate"}

// Under one of the program's names the test binary is the program, which saves linking another.
func TestMain(m *testing.M) {
	if slices.Contains(programNames, filepath.Base(os.Args[0])) {
		os.Exit(Run())
	}
	m.Run()
}

func TestCLI(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "CLI")
}

// cp has Karpenter's and Cluster API's CRDs, and no webhook.
var cp *controlplane.ControlPlane

var _ = BeforeSuite(func() {
	var err error
	cp, err = controlplane.Start(controlplane.Options{CRDs: []controlplane.CRDSource{controlplane.Karpenter, controlplane.ClusterAPI}})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(cp.Stop)

	self, err := os.Executable()
	Expect(err).NotTo(HaveOccurred())
	bin := GinkgoT().TempDir()
	for _, name := range programNames {
		Expect(os.Symlink(self, filepath.Join(bin, name))).To(Succeed())
	}
	GinkgoT().Setenv("PATH", strings.Join([]string{bin, filepath.Dir(cp.Kubectl().Path), os.Getenv("PATH")}, string(os.PathListSeparator)))
	GinkgoT().Setenv("KUBECONFIG", cp.Kubeconfig)
	GinkgoT().Setenv("KUBECACHEDIR", GinkgoT().TempDir())
	for _, entry := range awssim.EnvFor("http://127.0.0.1:1") {
		name, value, _ := strings.Cut(entry, "=")
		GinkgoT().Setenv(name, value)
	}
})

// repository is a folder of manifests in which commands run.
type repository string

func newRepository(files map[string]string) repository {
	folder := GinkgoT().TempDir()
	for name, text := range files {
		path := filepath.Join(folder, name)
		Expect(os.MkdirAll(filepath.Dir(path), 0o700)).To(Succeed())
		Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
	}
	return repository(folder)
}

type ended struct {
	Code           int
	Stdout, Stderr string
}

func (r repository) sh(script string) ended {
	GinkgoHelper()
	var stdout, stderr strings.Builder
	cmd := exec.Command("bash", "-e", "-o", "pipefail", "-c", script)
	cmd.Dir, cmd.Stdout, cmd.Stderr = string(r), &stdout, &stderr
	Expect(cmd.Run()).To(Or(Succeed(), BeAssignableToTypeOf(&exec.ExitError{})))
	return ended{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// exitWith looks for the words on either stream.
func exitWith(code int, words ...string) OmegaMatcher {
	matchers := []OmegaMatcher{HaveField("Code", code)}
	for _, word := range words {
		matchers = append(matchers, Or(HaveField("Stdout", ContainSubstring(word)), HaveField("Stderr", ContainSubstring(word))))
	}
	return And(matchers...)
}

func ec2NodeClass(name string, oldNew ...string) string {
	return strings.NewReplacer(oldNew...).Replace(`apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: ` + name + `}
spec:
  role: KarpenterNodeRole-prod
  amiSelectorTerms: [{alias: al2023@v20250915}]
  subnetSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}]
  securityGroupSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}]
  tags: {team: web}
`)
}

func nodePolicy(spec string) string {
	return "apiVersion: nodegate.io/v1alpha1\nkind: NodePolicy\nmetadata: {name: house}\nspec: {" + spec + "}\n"
}

func nodeClaim(name string) string {
	return `---
apiVersion: karpenter.sh/v1
kind: NodeClaim
metadata: {name: ` + name + `, labels: {karpenter.sh/nodepool: web}}
spec: {requirements: [], nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}}
`
}
