package policy

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/rules"
)

var _ = DescribeTable("a policy's faults", func(fields string, want ...string) {
	Expect(compile("a", fields).Faults).To(say(want...))
},
	Entry("none in an empty one", ""),
	Entry("a misspelt rule", "modes: {ami.flaoting: warn}", `spec.modes[ami.flaoting]: "ami.flaoting" is not a rule that a policy can set. Write "ami.floating".`),
	Entry("the API server's rule", "modes: {schema.wrong-type: off}", "is not a rule that a policy can set"),
	Entry("another policy's rule", "modes: {policy.imdsv2: off}", "This policy does not define"),
	Entry("a mode", "mode: enforce", `"enforce" is not a mode`),
	Entry("a rule for other kinds", "match: {kinds: [EC2NodeClass]}, tags: {defaults: {a: b}}", `needs the kind "LaunchClass"`),
	Entry("a namespace for a node class", "match: {kinds: [EC2NodeClass], namespaces: [a]}", "This selects nothing"),
	Entry("a regular expression", `match: {names: ["^a$"]}`, "can match no name"),
	Entry("tags at odds", `tags: {required: [{key: a, values: [b]}, {key: "aws:x"}, {key: c}, {key: c}], defaults: {a: z, tmp: z}, forbidden: ["t*"]}`,
		"not among its allowed values", "spec.tags.required[1].key", "listed twice", `asks for the tag "tmp" and forbids it`),
	Entry("AMIs", `amis: {owners: [amazn], families: [al2023, AL2027], minAgeDays: 7, maxAgeDays: 7}`, `Write "amazon"`, `Write "AL2023"`, "both old enough and young enough"),
	Entry("labels", `requiredTopologyLabels: [{key: "a b", values: ["a@b", "a-*"]}], maxReplacedNodes: -1`, "key of a label", `"a@b"`, "negative"),
	Entry("an empty exception", "exceptions: [{expires: soon}]", "name its objects", "name its rules", "needs a reason", `"soon" is not a time`),
	Entry("CEL's syntax", custom("1 +"), "does not compile: line 1, column 4"),
	Entry("a misspelt field", custom("has(object.spec.tagz)"), "undefined field 'tagz'"),
	Entry("a field of some kinds", `custom: [{name: a, message: m, expression: "has(object.spec.tags)"}]`, "for the kind Cluster"),
	Entry("a result that is no verdict", custom("object.spec.role"), "a value of type string"),
	Entry("an unguarded oldObject", custom("object.spec == oldObject.spec"), "oldObject is null on a create"),
	Entry("a guard that is only text", custom("oldObject.spec.role == 'null'"), "oldObject is null on a create"),
	Entry("a message that reorders a line", `custom: [{name: a, message: "a\u202eb", expression: "true"}]`, "no tab or other control character"),
	Entry("a type that doubles without end", custom("[1]"+strings.Repeat(".map(a,{a:a})", 24)+".size() > 0"), "up to 4 maps whose keys are not literals"),
	Entry("none in a few computed keys", custom("[1]"+strings.Repeat(".map(a,{a:a})", 4)+".size() > 0")),
	Entry("none in 500 operations", custom(strings.Repeat("1==1&&", 249)+"!(1==2)")),
	Entry("one more", custom(strings.Repeat("1==1&&", 250)+"1==1"), "up to 500 operators, calls, lists and maps"),
	Entry("none in a long list of names", custom("object.metadata.name in ["+strings.Repeat("'a',", 900)+"'b']")),
	Entry("a long expression", custom(strings.Repeat("1", maxExpressionBytes+1)), "up to 4096 bytes"),
	Entry("a rule's other fields", `custom: [{name: A, message: "a\nb", fieldPath: tags, expression: "true"}]`, "part of a rule id", "one line", "not a path"),
)

var _ = It("compiles no more than 32 KiB of expressions, and counts the rest as broken", func() {
	source := &v1alpha1.NodePolicy{}
	for _, name := range strings.Split("abcdefghi", "") {
		source.Spec.Custom = append(source.Spec.Custom, v1alpha1.CustomRule{Name: name, Message: "m", Expression: "true" + strings.Repeat(" ", maxExpressionBytes-4)})
	}
	compiled := Compile(source)
	Expect(compiled.Faults).To(say("spec.custom[8].expression: A policy's expressions hold up to 32 KiB in all"))
	Expect(NewSet(compiled).Judge(class(""), rules.Result{}, now)).To(say("counts as broken: it does not compile", "The policy has faults"))
})

var _ = It("lifts nothing by an exception that names no object", func() {
	set := NewSet(compile("a", `exceptions: [{rules: ["*"], reason: r, expires: "2999-01-01"}]`))
	Expect(set.Judge(class(""), builtin, now)).To(say("deny spec: Many.", "The policy has faults"))
})

// BenchmarkCompile fills a policy with the expressions that are slowest to check.
func BenchmarkCompile(b *testing.B) {
	expression := strings.Repeat("[]==[]&&", maxOperations/4) + "true"
	source := &v1alpha1.NodePolicy{}
	for i := range maxPolicyExpressionBytes / len(expression) {
		source.Spec.Custom = append(source.Spec.Custom, v1alpha1.CustomRule{Name: fmt.Sprint("rule-", i), Message: "m", Expression: expression})
	}
	b.ReportAllocs()
	for b.Loop() {
		if faults := Compile(source).Faults.Findings; len(faults) > 0 {
			b.Fatal(faults[0].Message())
		}
	}
}

func FuzzCompile(f *testing.F) {
	f.Add("{" + custom("object.spec.tags.all(k, k != '')") + ", " + exception("custom.x", "2999-01-01") + "}")
	f.Add(`{mode: [], tags: {required: [{}], defaults: {"": ""}}, amis: {owners: [""], minAgeDays: 2147483647}, custom: [{}], exceptions: [{}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		source := &v1alpha1.NodePolicy{}
		if yaml.Unmarshal([]byte(text), &source.Spec) != nil {
			return
		}
		compiled := Compile(source)
		judged := NewSet(compiled).Judge(LaunchClass(source, &v1alpha1.LaunchClassSpec{}), rules.Result{}, now)
		for _, line := range append(lines(judged), lines(compiled.Faults)...) {
			if strings.ContainsAny(line, "\n\r\x1b") {
				t.Errorf("%q is not one printable line", line)
			}
		}
	})
}
