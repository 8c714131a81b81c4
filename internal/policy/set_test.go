package policy

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/internal/rules"
)

var builtin = rules.Result{Findings: []rules.Finding{{Rule: "tags.too-many", Severity: rules.Deny, Path: specPath, Problem: "Many"}}}

func exception(rule, expires string) string {
	return `exceptions: [{names: ["w*"], rules: ["` + rule + `"], reason: "a\nb", expires: "` + expires + `"}]`
}

var _ = DescribeTable("policies combine on a built-in denial", func(want string, unworkable int, specs ...string) {
	result := setOf(specs...).Judge(class(""), builtin, now)
	Expect(strings.Join(lines(result), "; ")).To(Equal(want))
	Expect(result.Unworkable()).To(HaveLen(unworkable))
},
	Entry("none", "deny spec: Many.", 1),
	Entry("the mode of its own rules", "deny spec: Many.", 1, "mode: audit"),
	Entry("one that selects another", "deny spec: Many.", 1, "match: {names: [other]}, modes: {tags.too-many: off}"),
	Entry("off", "", 0, "modes: {tags.too-many: off}"),
	Entry("the most exact key", `audit spec: NodePolicy "a": Many.`, 1, `modes: {"*": deny, "tags.*": warn, tags.too-many: audit}`),
	Entry("the strictest, then the first", `warn spec: NodePolicy "b": Many.`, 1, `modes: {"*": off}`, `modes: {"*": warn}`, `modes: {"*": warn}`, exception("*", "2999-01-01")),
	Entry("an exception's last second", `excepted spec: NodePolicy "a": Many. Excepted until 2027-03-01T00:00:01Z: "a\nb".`, 1, exception("tags.*", "2027-03-01T01:00:01+01:00")),
	Entry("an exception's end", "deny spec: Many.", 1, exception("*", "2027-03-01")),
)

var _ = Describe("a set", func() {
	const strict = "forbidPublicAddresses: true"

	It("lets no policy loosen another's own rule", func() {
		result := setOf(strict, strict+`, modes: {"*": off}`, exception("*", "2999-01-01")).Judge(class(""), rules.Result{}, now)
		Expect(result).To(say(`deny spec.associatePublicIPAddress: NodePolicy "a"`))
		Expect(result.Unworkable()).To(BeEmpty())
	})

	It("ratchets each policy by itself", func() {
		set := setOf(`tags: {required: [{key: a, values: [x]}]}`, `tags: {required: [{key: b}]}, `+strict)
		judge := func(object string) rules.Result { return set.Judge(class(object), rules.Result{}, now) }
		Expect(judge("tags: {a: z}, associatePublicIPAddress: true").Ratchet(judge("tags: {a: x}"))).
			To(say("deny spec.tags[a]", "warn spec.tags[b]", "deny spec.associatePublicIPAddress"))
	})

	It("takes a default from the first policy that enforces one", func() {
		object := class("tags: {a: own}")
		setOf("mode: audit, tags: {defaults: {b: audit}}", "tags: {defaults: {a: first, b: first}}", "tags: {defaults: {b: second, c: second}}").DefaultTags(object, now)
		Expect(object.nodeClass.Tags).To(Equal(map[string]string{"a": "own", "b": "first", "c": "second"}))
	})

	It("counts the findings that a report has no room for", func() {
		var specs []string
		for range 26 {
			specs = append(specs, "mode: audit, tags: {required: [{key: a}, {key: b}]}")
		}
		audit := setOf(specs...).Judge(class(""), rules.Result{}, now).Audit(&metav1.ObjectMeta{})
		Expect(audit.OmittedByPolicy).To(HaveExactElements(HaveField("Policy", "y"), And(HaveField("Policy", "z"), HaveField("RuleCount.Count", int32(1)))))
	})

	It("takes an acknowledgement only with its change, and no guess for a count", func() {
		object := EC2NodeClass(&metav1.ObjectMeta{Name: "web"}, class("").nodeClass)
		set, acknowledged := setOf("maxReplacedNodes: 5"), map[string]string{"nodegate.io/acknowledge-replacement": "d"}
		Expect(set.Limit(object, Change{Nodes: 5, Digest: "d"}, now)).To(say())
		Expect(set.Limit(object, Change{Nodes: 6, Digest: "d", After: acknowledged}, now)).To(say())
		Expect(set.Limit(object, Change{Nodes: 6, Digest: "d", Before: acknowledged, After: acknowledged}, now)).To(say("was stored earlier"))
		Expect(set.Limit(object, Change{Uncounted: true, Digest: "d"}, now)).To(say("has not counted yet"))
	})
})

func FuzzMatches(f *testing.F) {
	for _, seed := range [][2]string{{"a*b*c", "abbc"}, {"a*a", "a"}, {"*", ""}, {"", "a"}, {"**/x", "a/b/x"}, {"a*b*b", "ab"}} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, pattern, text string) {
		oracle, err := regexp.Compile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + `$`)
		if err == nil && utf8.ValidString(text) && oracle.MatchString(text) != matches(pattern, text) {
			t.Errorf("matches(%q, %q) = %t", pattern, text, matches(pattern, text))
		}
	})
}
