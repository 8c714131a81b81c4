package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/test/awssim"
)

var _ = Describe("nodegate plan, offline", func() {
	class := func(release, extra string) string {
		return fmt.Sprintf(`---
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: default}
spec:
  role: nodes
  amiSelectorTerms: [{alias: al2023@%s}]
  subnetSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}]
  securityGroupSelectorTerms: [{tags: {karpenter.sh/discovery: prod}}]
%s
`, release, extra)
	}
	var (
		aws    *awssim.Server
		claims string
	)
	BeforeEach(func() {
		var err error
		aws, err = awssim.Start(awssim.Options{})
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(aws.Close)
		aws.Setenv(GinkgoT().Setenv)
		aws.SeedAccount("prod", "1.34")
		var images []awssim.ReleaseImage
		for _, release := range []string{"v20250801", "v20250915"} {
			images, err = aws.PublishRelease(awssim.Release{Family: "al2023", KubernetesVersion: "1.34", Version: release, Created: time.Now()})
			Expect(err).NotTo(HaveOccurred())
		}
		claims = "---\napiVersion: v1\nkind: List\nitems:\n"
		for _, name := range []string{"a", "b"} {
			claims += fmt.Sprintf(`- apiVersion: karpenter.sh/v1
  kind: NodeClaim
  metadata: {name: %s, labels: {karpenter.sh/nodepool: web, kubernetes.io/arch: amd64}}
  spec: {nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}}
  status: {imageID: %s}
`, name, images[0].ID)
		}
	})

	run := func(dump, change string) (string, error) {
		path := filepath.Join(GinkgoT().TempDir(), "now.yaml")
		Expect(os.WriteFile(path, []byte(dump), 0o600)).To(Succeed())
		var out strings.Builder
		root := newRootCommand()
		root.SetArgs([]string{"plan", "--current", path, "-f", "-", "--kubernetes-version=1.34"})
		root.SetIn(strings.NewReader(change))
		root.SetOut(&out)
		root.SetErr(&out)
		err := root.Execute()
		return strings.Join(strings.Fields(out.String()), " "), err
	}

	It("counts a hashed change without asking AWS", func() {
		Expect(run(class("latest", "")+claims, class("latest", "  tags: {a: b}"))).
			To(Equal("KIND NAME EFFECT REPLACED BECAUSE EC2NodeClass default rollout 2 in 1 NodePool spec.tags"))
		Expect(aws.TotalCalls()).To(BeZero())
	})

	It("takes what a template left blank for absent, as the API server does", func() {
		Expect(run(class("latest", "  tags: {a: b}\n  kubelet: {maxPods: 9}")+claims,
			class("latest", "  tags: {a: b, c: null}\n  kubelet: {maxPods: 9, podsPerCore: null}"))).To(HaveSuffix("default none 0"))
	})

	It("refuses a class with no spec or no name", func() {
		whole := class("latest", "")
		withoutSpec, _, _ := strings.Cut(whole, "spec:")
		for _, change := range []string{withoutSpec, strings.Replace(whole, "name: default", "", 1)} {
			Expect(run(whole+claims, change)).Error().To(MatchError(ContainSubstring("needs metadata.name and a whole spec")))
		}
	})

	It("asks AWS about a changed selector", func() {
		Expect(run(class("latest", "")+claims, class("v20250915", ""))).To(HaveSuffix("default none 0"))
		Expect(run(class("latest", "")+claims, class("v20250801", ""))).To(HaveSuffix("default rollout 2 in 1 NodePool spec.amiSelectorTerms"))
	})

	It("gives a bound and the cause when AWS cannot be asked", func() {
		GinkgoT().Setenv("AWS_REGION", "")
		GinkgoT().Setenv("AWS_DEFAULT_REGION", "")
		Expect(run(class("latest", "")+claims, class("v20250801", ""))).
			To(And(ContainSubstring("default unknown 0 to 2 in 1 NodePool spec.amiSelectorTerms"), ContainSubstring("no AWS region is set")))
	})

	It("does not trust an account that lacks the class's subnets", func() {
		Expect(run(class("latest", "status: {subnets: [{id: subnet-elsewhere}]}")+claims, class("v20250915", ""))).
			To(And(ContainSubstring("default unknown"), ContainSubstring("another account or region")))
	})

	It("never says none for want of an object in the dump", func() {
		Expect(run(claims, class("latest", ""))).To(ContainSubstring("default unknown 0 to 2 default: There is no such class"))
		Expect(run(class("latest", ""), class("v20250801", ""))).To(And(ContainSubstring("default unknown"), ContainSubstring("holds no NodeClaims")))
	})

	It("refuses to plan from input that it cannot read whole", func() {
		output, err := run("a: b: c\n"+claims, class("latest", ""))
		Expect(err).To(MatchError(exitCode(exitError)))
		Expect(output).To(ContainSubstring("now.yaml:1: invalid YAML"))
	})
})
