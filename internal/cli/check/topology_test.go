package check_test

import (
	"fmt"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/internal/cli/check"
	"github.com/nodegate/nodegate/internal/cli/manifest"
)

func clusterClass(worker string) string {
	return `---
apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata: {name: standard}
spec:
  workers: {machineDeployments: [{class: ` + worker + "}]}\n"
}

func cluster(worker string) string {
	return `---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: prod}
spec:
  topology:
    classRef: {name: standard}
    version: v1.34.0
    workers: {machineDeployments: [{name: a, class: ` + worker + "}]}\n"
}

type files = map[string]string

var _ = DescribeTable("a Cluster whose worker class is web",
	func(beside files, verdict string, settled bool) {
		folder := GinkgoT().TempDir()
		beside["prod/a.yaml"] += cluster("web")
		for name, text := range beside {
			path := filepath.Join(folder, name)
			Expect(os.MkdirAll(filepath.Dir(path), 0o700)).To(Succeed())
			Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
		}
		var result *check.Result
		Expect(check.Run(manifest.Input{Paths: []string{folder}}, check.Options{}).Results).
			To(ContainElement(HaveField("Kind", "Cluster"), &result))
		Expect(result.Verdict).To(Equal(verdict))
		if settled {
			Expect(result.NotChecked).To(BeEmpty())
		} else {
			Expect(result.NotChecked).To(ContainElement(HaveField("Rule", "topology.worker-class-unknown")))
		}
	},
	Entry("is not checked without its class", files{}, "allow", false),
	Entry("passes when the class has it", files{"z.yaml": clusterClass("web")}, "allow", true),
	Entry("is denied when a class in a later file lacks it", files{"z.yaml": clusterClass("db")}, "deny", true),
	Entry("takes the class in its own folder", files{"prod/z.yaml": clusterClass("web"), "test/z.yaml": clusterClass("db")}, "allow", true),
	Entry("takes the last class in its own file", files{"prod/a.yaml": clusterClass("db") + clusterClass("web")}, "allow", true),
	Entry("does not guess between classes as near", files{"b/z.yaml": clusterClass("web"), "c/z.yaml": clusterClass("db")}, "allow", false),
)

var _ = It("converts v1beta1, and points at the field as it was written", func() {
	report := run(`apiVersion: cluster.x-k8s.io/v1beta1
kind: ClusterClass
metadata: {name: standard}
spec:
  workers:
    machineDeployments:
    - class: web
      template:
        metadata:
          labels: {"a b": c}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata: {name: prod}
spec:
  topology: {class: standard, version: v1.34.0, workers: {machineDeployments: [{name: a, class: db}]}}
`)
	Expect(findings(report, func(f check.Finding) string { return fmt.Sprint(f.Rule, "@", f.Line) })).To(ContainElements(
		"warn schema.api-version@1", "deny topology.label-key@10", "warn schema.api-version@12", "deny topology.worker-class-unknown@16"))
})
