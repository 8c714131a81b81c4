package rules_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/rules"
)

func TestRules(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Rule engine")
}

func reporting(id string, severity rules.Severity, findings ...rules.Finding) rules.Rule[struct{}] {
	return rules.Rule[struct{}]{ID: id, Severity: severity, Doc: "About " + id, Check: func(*struct{}) []rules.Finding { return findings }}
}

func at(path, problem string) rules.Finding {
	return rules.Finding{Path: field.NewPath(path), Problem: problem}
}

func lines(findings []rules.Finding) (rendered []string) {
	for _, f := range findings {
		rendered = append(rendered, fmt.Sprintf("%s %s %s %s", f.Severity, f.Path, f.Rule, f.Message()))
	}
	return rendered
}

var _ = Describe("a set of rules", func() {
	softened := at("a", "Mild")
	softened.Severity, softened.Fix = rules.Warn, "Mend it"
	set := rules.Set[struct{}]{
		reporting("x.warns", rules.Warn, at("a", "Odd")),
		reporting("x.second", rules.Deny, at("c", "Worse"), at("c", "Bad"), softened),
		reporting("x.first", rules.Deny, at("c", "Wrong"), at("d", "Late"), at("b", "Early")),
	}

	It("orders findings by severity, path, rule and problem", func() {
		result := set.Check(nil)
		Expect(lines(result.Findings)).To(Equal([]string{
			"deny b x.first Early.", "deny c x.first Wrong.", "deny c x.second Bad.", "deny c x.second Worse.", "deny d x.first Late.",
			"warn a x.second Mild. Mend it.", "warn a x.warns Odd.",
		}))
		Expect(result.Denials()).To(Equal(result.Findings[:5]))
		Expect(result.Verdict()).To(Equal(rules.Deny))
		Expect(set[:1].Check(nil).Verdict()).To(Equal(rules.Warn))
	})

	It("keeps open questions out of the verdict", func() {
		result := rules.Set[struct{}]{reporting("x.open", rules.Deny, rules.NotChecked(field.NewPath("a"), "Unknown"))}.Check(nil)
		Expect(result.Verdict()).To(Equal(rules.Allow))
		Expect(result.Findings).To(BeEmpty())
		Expect(lines(result.NotChecked)).To(ConsistOf("allow a x.open Unknown."))
	})

	It("describes its rules in the order given", func() {
		Expect(set[:2].Describe()).To(Equal([]rules.Description{
			{ID: "x.warns", Severity: rules.Warn, Doc: "About x.warns"}, {ID: "x.second", Severity: rules.Deny, Doc: "About x.second"},
		}))
	})
})

var _ = DescribeTable("quoting a user's text",
	func(text, want string) {
		Expect(rules.Quote(text)).To(Equal(`"` + want + `"`))
		Expect(rules.Key(field.NewPath("tags"), text).String()).To(Equal("tags[" + want + "]"))
	},
	Entry("keeps letters of any script", "Größe 東", "Größe 東"),
	Entry("escapes line breaks and quotes", "a\r\n\"b\"", `a\r\n\"b\"`),
	Entry("escapes terminal controls", "\x1b[2J\u009b", `\x1b[2J\u009b`),
	Entry("escapes a change of direction", "a\u202eb", `a\u202eb`),
	Entry("escapes broken UTF-8", "a\xff", `a\xff`),
	Entry("keeps 80 characters", strings.Repeat("東", 80), strings.Repeat("東", 80)),
	Entry("cuts 81 between characters", strings.Repeat("東", 81), strings.Repeat("東", 80)+"…"),
)

var _ = It("caps an audit, and counts what it leaves out", func() {
	var findings []rules.Finding
	for i := range 53 {
		findings = append(findings, at(fmt.Sprintf("f%02d", i), "Bad"))
	}
	object := &metav1.ObjectMeta{Annotations: map[string]string{v1alpha1.AnnotationBreakGlass: strings.Repeat("r", 300)}}
	audit := rules.Set[struct{}]{reporting("x.many", rules.Deny, findings...)}.Check(nil).Audit(object)
	Expect(audit.Findings).To(HaveLen(50))
	Expect(audit.Findings[0]).To(Equal(v1alpha1.Finding{Rule: "x.many", Severity: "deny", Field: "f00", Message: "Bad."}))
	Expect(audit.FindingsOmitted).To(BeEquivalentTo(3))
	Expect(audit.BreakGlass).To(Equal(strings.Repeat("r", 256) + "…"))
})

var _ = It("knows a restored object by Velero's label", func() {
	Expect(rules.Restored(&metav1.ObjectMeta{Labels: map[string]string{"velero.io/restore-name": "nightly"}})).To(BeTrue())
	Expect(rules.Restored(&metav1.ObjectMeta{Labels: map[string]string{"velero.io/backup-name": "nightly"}})).To(BeFalse())
})
