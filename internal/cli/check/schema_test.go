package check_test

import (
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/nodegate/nodegate/internal/cli/check"
	"github.com/nodegate/nodegate/internal/cli/manifest"
)

const goodClass = `apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: default
spec:
  role: nodes
  amiSelectorTerms: [{alias: al2023@v20250915}]
  subnetSelectorTerms: [{tags: {a: b}}]
  securityGroupSelectorTerms: [{tags: {a: b}}]
`

func edited(oldNew ...string) string { return strings.NewReplacer(oldNew...).Replace(goodClass) }

func run(text string) *check.Report {
	return check.Run(manifest.Input{Paths: []string{"-"}, Stdin: strings.NewReader(text)},
		check.Options{KubernetesVersion: version.MajorMinor(1, 34)})
}

func findings(report *check.Report, show func(check.Finding) string) (lines []string) {
	for _, result := range report.Results {
		for _, f := range result.Findings {
			lines = append(lines, f.Severity+" "+show(f))
		}
	}
	return lines
}

func words(f check.Finding) string  { return f.Field + ": " + f.Message }
func ruleID(f check.Finding) string { return f.Rule }

var _ = DescribeTable("what the API server would say",
	func(text string, want ...string) {
		report := run(text)
		Expect(report.Results).To(HaveLen(1))
		Expect(findings(report, words)).To(HaveExactElements(want))
	},
	Entry("a good class", goodClass),
	Entry("a dump with status and nulls",
		edited("  name:", "  creationTimestamp: null\n  name:")+"  tags: {'aws:x': null}\nstatus: {newer: 1}\n"),
	Entry("a generated name", edited("name: default", "generateName: pool-")),
	Entry("a misspelt field, once", edited("amiSelectorTerms", "amiSelectorTerm"),
		`deny spec.amiSelectorTerm: There is no field "amiSelectorTerm" here. Write "amiSelectorTerms".`),
	Entry("a field indented too little", goodClass+"  httpTokens: required\n",
		`deny spec.httpTokens: There is no field "httpTokens" here. Move it under "metadataOptions", which has such a field.`),
	Entry("a field outside spec", goodClass+"extra: 1\n", `deny extra: There is no field "extra" here. Remove it.`),
	Entry("a term with only a newer field", edited("subnetSelectorTerms: [{tags: {a: b}}]", "subnetSelectorTerms: [{cidr: x}]"),
		`warn spec.subnetSelectorTerms[0].cidr: nodegate knows no field "cidr" here, and the cluster refuses it unless its CRD is newer. Check that your version has it.`),
	Entry("a line that slipped out of user data, without its text", goodClass+"  userData: |\n    set -e\n  login --token hunter2 --header Accept: text\n",
		"deny spec: A key here holds a space or an equals sign, so it is no field. "+
			"Look for a line of a text block, such as userData, that is not indented enough."),
	Entry("an unknown field of nodegate's own kind",
		edited("karpenter.k8s.aws/v1", "nodegate.io/v1alpha1", "EC2NodeClass", "LaunchClass")+"  extra: 1\n",
		`deny spec.extra: There is no field "extra" here. Remove it.`),
	Entry("every wrong type at once", goodClass+"  tags: {a: yes}\n  detailedMonitoring: 'true'\n  ipPrefixCount: 1.5\n",
		"deny spec.tags[a]: This is a boolean, but must be a string. Put it in quotes.",
		"deny spec.detailedMonitoring: This is a string, but must be true or false. Write it without quotes or a unit.",
		"deny spec.ipPrefixCount: This must be a whole number that fits in 64 bits."),
	Entry("a list without its dash", edited("[{alias: al2023@v20250915}]", "{alias: al2023@v20250915}"),
		`deny spec.amiSelectorTerms: This is a map, but must be a list. Start each item with "- ".`),
	Entry("an empty item", goodClass+"  blockDeviceMappings: [null]\n",
		"deny spec.blockDeviceMappings[0]: This is empty, but must be a map. Fill it in, or remove the item."),
	Entry("a key written twice", goodClass+"  tags: {a: b, a: c}\n",
		"warn spec.tags[a]: This key is written twice, and only the last value counts. Remove one, or merge the two."),
	Entry("no name", edited("name: default", "labels: {}"),
		"deny metadata.name: The API server refuses this: name or generateName is required."),
	Entry("a misspelt kind", edited("EC2NodeClass", "Ec2NodeClass"),
		`deny kind: karpenter.k8s.aws has no kind "Ec2NodeClass". Write "EC2NodeClass".`),
	Entry("a kind in full-width letters", edited("EC2NodeClass", "ＥＣ２NodeClass"),
		`deny kind: karpenter.k8s.aws has no kind "ＥＣ２NodeClass". Write "EC2NodeClass".`),
	Entry("Karpenter's other group", edited("karpenter.k8s.aws", "karpenter.sh"),
		`deny apiVersion: "karpenter.sh/v1" has no kind EC2NodeClass. Write "karpenter.k8s.aws/v1".`),
	Entry("a retired version", edited("aws/v1", "aws/v1beta1"),
		`warn apiVersion: "karpenter.k8s.aws/v1beta1" is retired or deprecated, so no rule was run on this object. Write it as karpenter.k8s.aws/v1.`),
)

var _ = DescribeTable("rules beside the schema",
	func(text string, want ...string) { Expect(findings(run(text), ruleID)).To(HaveExactElements(want)) },
	Entry("still run", goodClass+"  tags: {'aws:x': 1}\n", "deny schema.wrong-type", "deny tags.reserved-prefix"),
	Entry("only warn on a restore", edited("  name:", "  labels: {velero.io/restore-name: x}\n  name:")+"  tags: {'aws:x': a}\n",
		"warn tags.reserved-prefix"),
	Entry("leave another project's Cluster alone", "apiVersion: postgresql.cnpg.io/v1\nkind: Cluster\nspec: {instances: 3}\n"),
)

func FuzzRun(f *testing.F) {
	f.Add(goodClass + "  tags: [a]\n  kubelet: 1\n  blockDeviceMappings: {ebs: [null]}\n  '': 1\n")
	f.Add(clusterClass("web") + cluster("db"))
	f.Fuzz(func(t *testing.T, text string) {
		report := run(text)
		for _, line := range findings(report, words) {
			if check.Printable(line) != line {
				t.Errorf("not printable: %q", line)
			}
		}
		for _, err := range report.Errors {
			if strings.Contains(err.Message, "cannot be read as") {
				t.Errorf("a fault was not mended: %v", err)
			}
		}
	})
}
