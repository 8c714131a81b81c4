package upstream

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/util/yaml"
	"pgregory.net/rapid"

	"github.com/nodegate/nodegate/internal/cli/check"
	"github.com/nodegate/nodegate/internal/cli/manifest"
)

// exception is something that the CRD of v1.14 refuses and nodegate does not deny.
type exception struct {
	why     string
	applies func(refusal *field.Error, result *check.Result) bool
}

var exceptions = []exception{
	{"a later Karpenter takes CEL for maxPods and reserved amounts; nodegate warns", warnedBy("kubelet.expression", "maxPods", "Reserved")},
	{"a later Karpenter may take a later AMI family; nodegate warns", warnedBy("ami.family-unknown", "amiFamily", "alias")},
	{"a later Karpenter may take a later volume type; nodegate warns", warnedBy("volume.type-unknown", "volumeType")},
	{"a later Karpenter, like the kubelet, takes a percentage with three decimals", func(refusal *field.Error, _ *check.Result) bool {
		return refusal.BadValue == "7.555%" && strings.HasPrefix(refusal.Field, "spec.kubelet.eviction")
	}},
}

func warnedBy(rule string, fields ...string) func(*field.Error, *check.Result) bool {
	return func(refusal *field.Error, result *check.Result) bool {
		return slices.ContainsFunc(fields, func(name string) bool { return strings.Contains(refusal.Field, name) }) &&
			slices.ContainsFunc(result.Findings, func(f check.Finding) bool { return f.Rule == rule })
	}
}

// subject is a valid class and the edits that can be made to it.
type subject struct {
	object map[string]any
	edits  []edit
}

// comparison puts objects to both judges, and keeps what the CRD said and which exceptions were needed.
type comparison struct {
	server          *crdServer
	subjects        []subject
	said, excusedBy map[string]bool
}

func newComparison(g Gomega) *comparison {
	c := &comparison{server: newCRDServer(g), said: map[string]bool{}, excusedBy: map[string]bool{}}
	for _, text := range validSpecs {
		var spec map[string]any
		g.Expect(yaml.Unmarshal([]byte(text), &spec)).To(Succeed())
		object := map[string]any{"apiVersion": "karpenter.k8s.aws/v1", "kind": "EC2NodeClass", "metadata": map[string]any{"name": "a"}, "spec": spec}
		g.Expect(c.server.create(object)).To(BeEmpty())
		g.Expect(checked(g, object).Verdict).NotTo(BeEquivalentTo("deny"))
		c.subjects = append(c.subjects, subject{object, editsOf(spec, c.server.spec(), "spec", "spec")})
	}
	return c
}

func checked(g Gomega, object map[string]any) *check.Result {
	text, err := json.Marshal(object)
	g.Expect(err).NotTo(HaveOccurred())
	report := check.Run(manifest.Input{Paths: []string{"-"}, Stdin: bytes.NewReader(text)}, check.Options{})
	g.Expect(report.Results).To(HaveLen(1))
	return report.Results[0]
}

// missed lists the CRD's refusals of the edited object, if nodegate lets it pass without an exception.
func (c *comparison) missed(g Gomega, s subject, edits ...edit) (missed []string) {
	var names []string
	for _, e := range edits {
		defer e.apply()()
		names = append(names, e.name)
	}
	refusals := c.server.create(s.object)
	for _, refusal := range refusals {
		c.said[refusal.Detail] = true
	}
	if len(refusals) == 0 {
		return nil
	}
	result := checked(g, s.object)
	if result.Verdict == "deny" {
		return nil
	}
	for _, refusal := range refusals {
		if i := slices.IndexFunc(exceptions, func(e exception) bool { return e.applies(refusal, result) }); i >= 0 {
			c.excusedBy[exceptions[i].why] = true
		} else {
			missed = append(missed, strings.Join(names, ", ")+": "+refusal.Error())
		}
	}
	return missed
}

func TestDeniesEachSingleEditThatTheCRDRefuses(t *testing.T) {
	g := NewWithT(t)
	c := newComparison(g)
	for _, s := range c.subjects {
		for _, e := range s.edits {
			for _, miss := range c.missed(g, s, e) {
				t.Error(miss)
			}
		}
	}
	for _, message := range celMessages(c.server.spec()) {
		if !c.said[message] {
			t.Errorf("no edit breaks the CRD's rule: %s", message)
		}
	}
	for _, e := range exceptions {
		if !c.excusedBy[e.why] {
			t.Errorf("no edit needs the exception: %s", e.why)
		}
	}
}

func TestDeniesCombinedEditsThatTheCRDRefuses(t *testing.T) {
	g := NewWithT(t)
	c := newComparison(g)
	// An edit that is denied by itself would hide whatever it is combined with.
	for i, s := range c.subjects {
		c.subjects[i].edits = slices.DeleteFunc(s.edits, func(e edit) bool {
			defer e.apply()()
			return checked(g, s.object).Verdict == "deny"
		})
	}
	rapid.Check(t, func(t *rapid.T) {
		s := c.subjects[rapid.IntRange(0, len(c.subjects)-1).Draw(t, "subject")]
		var edits []edit
		for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(s.edits)-1), 2, 12).Draw(t, "edits") {
			edits = append(edits, s.edits[i])
		}
		g := NewWithT(t)
		g.Expect(c.missed(g, s, edits...)).To(BeEmpty())
	})
}
