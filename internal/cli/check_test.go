package cli

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("nodegate check", func() {
	const class = `apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata: {name: default}
spec:
  role: nodes
  amiSelectorTerms: [{alias: al2@v20250915}]
  subnetSelectorTerms: [{tags: {a: b}}]
  securityGroupSelectorTerms: [{tags: {a: b}}]
`
	var stdout, stderr strings.Builder
	run := func(stdin string, args ...string) error {
		stdout.Reset()
		stderr.Reset()
		root := newRootCommand()
		root.SetArgs(append([]string{"check"}, args...))
		root.SetIn(strings.NewReader(stdin))
		root.SetOut(&stdout)
		root.SetErr(&stderr)
		return root.Execute()
	}

	It("judges by the Kubernetes version, and says when it has none", func() {
		Expect(run(class, "-f", "-", "--kubernetes-version", "1.32")).To(Succeed())
		Expect(stdout.String()).To(Equal("Checked 1 object in 1 file: 0 denied, 0 with warnings, 1 clean.\n"))

		Expect(run(class, "-f", "-", "--kubernetes-version", "1.34")).To(MatchError(exitCode(1)))
		Expect(stdout.String()).To(HavePrefix("<stdin>:6:23: deny: EC2NodeClass default: spec.amiSelectorTerms[0].alias: "))

		Expect(run(class, "-f", "-")).To(Succeed())
		Expect(stdout.String()).To(HavePrefix("<stdin>:6:23: not checked: "))
	})

	It("reports the rest as JSON when a document is unreadable, and exits with 2", func() {
		Expect(run("a: b: c\n---\n"+class+"  tags: {a: 1}\n", "-f", "-", "-o", "json", "--kubernetes-version", "v1.32.4-eks-3cfe0ce")).
			To(MatchError(exitCode(2)))
		Expect(stderr.String()).To(Equal("<stdin>:1: invalid YAML: mapping values are not allowed in this context\n"))
		Expect(stdout.String()).To(MatchJSON(`{
			"results": [{"file": "<stdin>", "line": 3, "kind": "EC2NodeClass", "name": "default", "verdict": "deny", "findings": [{
				"rule": "schema.wrong-type", "severity": "deny", "field": "spec.tags[a]", "line": 11, "column": 10,
				"message": "This is a number, but must be a string. Put it in quotes."}]}],
			"errors": [{"file": "<stdin>", "line": 1, "message": "invalid YAML: mapping values are not allowed in this context"}],
			"ignoredFiles": [],
			"summary": {"files": 1, "allow": 0, "warn": 0, "deny": 1, "skipped": 0}}`))
	})

	It("says when there is nothing to check", func() {
		Expect(run("apiVersion: v1\nkind: Secret\n", "-f", "-")).To(Succeed())
		Expect(stderr.String()).To(HavePrefix("nodegate: nothing to check"))
		Expect(stdout.String()).To(ContainSubstring("Skipped 1 object of other kinds."))
	})

	It("keeps a name from steering the terminal", func() {
		Expect(run(strings.Replace(class, "default", `"\e[2J"`, 1), "-f", "-")).To(MatchError(exitCode(1)))
		Expect(stdout.String()).To(And(ContainSubstring(`EC2NodeClass "\x1b[2J":`), Not(ContainSubstring("\x1b"))))
	})

	DescribeTable("refuses",
		func(want string, args ...string) { Expect(run("", args...)).To(MatchError(HavePrefix(want))) },
		Entry("no input", "no input. Pass -f"),
		Entry("an unknown format", `invalid argument "xml" for "-o, --output" flag: it is not one of json, junit, sarif, text`, "-f", "-", "-o", "xml"),
		Entry("a bad version", `--kubernetes-version "latest" is not`, "-f", "-", "--kubernetes-version", "latest"),
	)
})
