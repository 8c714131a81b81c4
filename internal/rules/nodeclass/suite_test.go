package nodeclass_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/yaml"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/rules"
	"github.com/nodegate/nodegate/internal/rules/nodeclass"
)

func TestNodeClassRules(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Node class rules")
}

const cleanSpec = `
amiSelectorTerms: [{alias: al2023@v20250915}]
subnetSelectorTerms: [{tags: {karpenter.sh/discovery: demo}}]
securityGroupSelectorTerms: [{tags: {karpenter.sh/discovery: demo}}]
role: nodes`

// given is a clean spec with some top-level fields replaced, and its surroundings.
type given struct {
	changes []string
	adjust  func(*nodeclass.Input)
}

// spec takes YAML, in which null removes a field.
func spec(changes ...string) given { return given{changes: changes, adjust: func(*nodeclass.Input) {}} }

func (g given) with(adjust func(*nodeclass.Input)) given {
	return given{g.changes, func(in *nodeclass.Input) { g.adjust(in); adjust(in) }}
}

func (g given) admitted() given {
	return g.with(func(in *nodeclass.Input) { in.Admitted = true })
}

func (g given) on(kubernetes string) given {
	return g.with(func(in *nodeclass.Input) { in.ClusterVersion, _ = version.ParseGeneric(kubernetes) })
}

func (g given) forVersion(kubernetes string) given {
	return g.with(func(in *nodeclass.Input) { in.SpecVersion = kubernetes })
}

func (g given) input() *nodeclass.Input {
	fields := map[string]json.RawMessage{}
	for _, text := range append([]string{cleanSpec}, g.changes...) {
		var changed map[string]json.RawMessage
		must(yaml.Unmarshal([]byte(text), &changed))
		maps.Copy(fields, changed)
	}
	merged, err := json.Marshal(fields)
	must(err)
	in := &nodeclass.Input{Spec: &v1alpha1.NodeClassSpec{}, ClusterVersion: version.MajorMinor(1, 34)}
	decoder := json.NewDecoder(strings.NewReader(string(merged)))
	decoder.DisallowUnknownFields()
	must(decoder.Decode(in.Spec))
	g.adjust(in)
	return in
}

func (g given) check() rules.Result { return nodeclass.Rules.Check(g.input()) }

// must panics, as benchmarks and fuzz targets have no Gomega.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

// numbered repeats a YAML item, in which %d counts up.
func numbered(format string, count int) string {
	items := make([]string, count)
	for i := range items {
		items[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(items, ", ")
}

var tabled []string

// describeRule runs every rule on each entry, so a table also shows that one mistake gives
// one finding. What another rule reports is expected as just its id.
func describeRule(id string, entries ...TableEntry) bool {
	tabled = append(tabled, id)
	return DescribeTable(id, func(g given, want ...string) {
		result := g.check()
		var got []string
		add := func(label string, findings ...rules.Finding) {
			for _, f := range findings {
				if f.Rule == id {
					got = append(got, fmt.Sprintf("%s %s: %s", label, f.Path, f.Message()))
				} else {
					got = append(got, f.Rule)
				}
			}
		}
		for _, f := range result.Findings {
			add(f.Severity.String(), f)
		}
		add("unchecked", result.NotChecked...)
		Expect(got).To(ConsistOf(want))
	}, entries)
}

var _ = Describe("the list of rules", func() {
	It("has one table for each rule", func() {
		var ids []string
		for _, rule := range nodeclass.Rules {
			Expect(rule.ID).To(MatchRegexp(`^[a-z]+\.[a-z0-9]+(-[a-z0-9]+)*$`))
			Expect(ids).NotTo(ContainElement(rule.ID))
			Expect(rule.Doc).To(HaveSuffix("."), rule.ID)
			ids = append(ids, rule.ID)
		}
		Expect(tabled).To(ConsistOf(ids))
	})
})
