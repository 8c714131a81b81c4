package policy

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/rules"
)

func TestPolicy(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Policy")
}

var now = time.Date(2027, time.March, 1, 0, 0, 0, 0, time.UTC)

// parse takes the fields of a value in flow YAML.
func parse[T any](fields string) *T {
	GinkgoHelper()
	value := new(T)
	encoded, err := yaml.YAMLToJSON([]byte("{" + fields + "}"))
	Expect(err).NotTo(HaveOccurred())
	Expect(json.Unmarshal(encoded, value, json.RejectUnknownMembers(true))).To(Succeed())
	return value
}

func compile(name, fields string) *Policy {
	GinkgoHelper()
	return Compile(&v1alpha1.NodePolicy{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: *parse[spec](fields)})
}

// setOf names its policies a, b and so on.
func setOf(specs ...string) *Set {
	GinkgoHelper()
	var all []*Policy
	for i, fields := range specs {
		all = append(all, compile(string(rune('a'+i)), fields))
		Expect(lines(all[i].Faults)).To(BeEmpty())
	}
	slices.Reverse(all)
	return NewSet(all...)
}

func class(fields string) Object {
	GinkgoHelper()
	return LaunchClass(&metav1.ObjectMeta{Name: "web"}, parse[v1alpha1.LaunchClassSpec](fields))
}

func lines(result rules.Result) []string {
	all := []string{}
	for _, f := range slices.Concat(result.Findings, result.Audited) {
		all = append(all, fmt.Sprintf("%s %s: %s", f.API().Severity, f.Path, f.Message()))
	}
	for _, f := range result.NotChecked {
		all = append(all, "open: "+f.Problem)
	}
	return all
}

// say matches lines that each hold one of the texts.
func say(texts ...string) OmegaMatcher {
	matchers := []OmegaMatcher{}
	for _, text := range texts {
		matchers = append(matchers, ContainSubstring(text))
	}
	return WithTransform(lines, ConsistOf(matchers))
}
