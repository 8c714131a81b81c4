package cli

import (
	"regexp"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

const needsOwner = "tags: {required: [{key: owner}]}"

var _ = DescribeTable("check --policy",
	func(policy, flags string, code int, words ...string) {
		repo := newRepository(map[string]string{"a.yaml": ec2NodeClass("default"), "p.yaml": policy})
		Expect(repo.sh("nodegate check -f a.yaml --kubernetes-version 1.34 --policy p.yaml " + flags)).To(exitWith(code, words...))
	},
	Entry("denies", nodePolicy(needsOwner), "", 1, "a.yaml:9:3: deny: EC2NodeClass default: spec.tags", `"house"`),
	Entry("warns", nodePolicy("mode: warn, "+needsOwner), "", 0, ": warn: "),
	Entry("fails on a warning if asked", nodePolicy("mode: warn, "+needsOwner), "--fail-on warn", 1, ": warn: "),
	Entry("shows an audit, and passes", nodePolicy("mode: audit, "+needsOwner), "--fail-on warn", 0, ": audit: ", "1 clean"),
	Entry("takes a bare off, which YAML reads as false", nodePolicy("mode: off, "+needsOwner), "--fail-on warn", 0, "1 clean"),
	Entry("prints a message with a no-break space as it is", nodePolicy(`custom: [{name: a, expression: "false", message: "Use 5\u00a0GiB"}]`), "", 1,
		"spec: NodePolicy \"house\": Use 5\u00a0GiB. (custom.a)"),
	Entry("refuses a misspelt policy", nodePolicy("requireIMDSV2: true"), "", 2, "p.yaml:4: spec.requireIMDSV2: ", `Write "requireIMDSv2"`),
	Entry("refuses an unknown mode", nodePolicy("mode: enforce, "+needsOwner), "", 2, "p.yaml:4: spec.mode: "),
	Entry("refuses bad CEL", nodePolicy("custom: [{name: a, expression: '1 +', message: m}]"), "", 2, "spec.custom[0].expression"),
	Entry("refuses a file without a policy", ec2NodeClass("x"), "", 2, "p.yaml: holds no NodePolicy"),
	Entry("refuses two of one name", nodePolicy("")+"---\n"+nodePolicy(""), "", 2, `p.yaml:6: there is already a NodePolicy "house"`),
)

var _ = It("checks a policy among the manifests, and does not apply it", func() {
	repo := newRepository(map[string]string{"a.yaml": ec2NodeClass("default"), "p.yaml": nodePolicy("modes: {tags.nonsense: warn}, " + needsOwner)})
	Expect(repo.sh("nodegate check .")).To(exitWith(1, "deny: NodePolicy house: spec.modes", "1 denied, 0 with warnings, 1 clean"))
})

var _ = It("holds a plan to the limit, until that very change is acknowledged", func() {
	repo := newRepository(map[string]string{
		"now.yaml": ec2NodeClass("default") + nodeClaim("a") + nodeClaim("b"),
		"new.yaml": ec2NodeClass("default", "web", "db"), "p.yaml": nodePolicy("maxReplacedNodes: 1"),
	})
	const plan = "nodegate plan --current now.yaml --policy p.yaml -f "
	refused := repo.sh(plan + "new.yaml")
	Expect(refused).To(exitWith(1, "deny: EC2NodeClass default: ", "This change may replace 2 nodes, and the limit is 1"))

	withoutClaims := "head -n 9 now.yaml | nodegate plan --current - --policy p.yaml -f new.yaml"
	Expect(repo.sh(withoutClaims)).To(exitWith(1, "has not counted", "The dump holds no NodeClaims"))

	annotation := regexp.MustCompile(`nodegate.io/acknowledge-replacement: [\w-]+`).FindString(refused.Stdout)
	acknowledge := "sed -e 's|{name: default|&, annotations: {" + annotation + "}|' "
	Expect(repo.sh(acknowledge + "new.yaml | " + plan + "-")).To(exitWith(0, "rollout"))
	Expect(repo.sh(acknowledge + "-e 's/team: db/team: ml/' new.yaml | " + plan + "-")).To(exitWith(1))
})
