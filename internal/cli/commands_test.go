package cli

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = DescribeTable("the small commands",
	func(script string, code int, words ...string) {
		Expect(newRepository(nil).sh(script)).To(exitWith(code, words...))
	},
	Entry(nil, "nodegate rules", 0, "RULE ", "\ntags.reserved-prefix ", "\npolicy.", "\nschema.kind "),
	Entry(nil, "nodegate rules schema -o json", 0, `"id": "schema.kind"`, `"severity": "deny"`),
	Entry(nil, "nodegate rules 'tags.*'", 0, "\ntags.reserved-prefix "),
	Entry(nil, "nodegate explain schema.duplicate-key", 0, "schema.duplicate-key (warn)\n\n  A key is written twice in one map. kubectl keeps"),
	Entry(nil, "nodegate explain tags.reserved-prefx", 2, `there is no rule "tags.reserved-prefx". Did you mean "tags.reserved-prefix"?`),
	Entry(nil, "nodegate version -o json", 0, `"version": "`, `"go": "go1.`),
	Entry(nil, "nodegate --version", 0, "nodegate version "),
	Entry(nil, "nodegate completion bash | bash -n", 0),
	Entry(nil, "nodegate __complete explain tags.reserved-p", 0, "tags.reserved-prefix\t"),
	Entry(nil, "kubectl __complete nodegate check -o ''", 0, "junit\nsarif\n"),
	Entry(nil, "kubectl nodegate check --help", 0, "Usage:\n  kubectl nodegate check"),
	Entry(nil, "nodegate check --cluster prod", 2, "takes no files"),
	Entry(nil, "nodegate check -f - --policy -", 2, "only one flag can read standard input"),
)

var _ = It("prints the version that the linker set", func() {
	releaseVersion = "v9.8.7"
	DeferCleanup(func() { releaseVersion = "" })
	var out strings.Builder
	cmd := newVersionCommand()
	cmd.SetArgs([]string{})
	cmd.SetOut(&out)
	Expect(cmd.Execute()).To(Succeed())
	Expect(out.String()).To(HavePrefix("nodegate v9.8.7 go1."))
})
