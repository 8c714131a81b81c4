package webhooks

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/nodegate/nodegate/test/controlplane"
)

// checkUnder runs `nodegate check` on manifests, with policies.
func checkUnder(policies, manifests string, flags ...string) outcome {
	GinkgoHelper()
	file := filepath.Join(GinkgoT().TempDir(), "policies.yaml")
	Expect(os.WriteFile(file, []byte(policies), 0o600)).To(Succeed())
	return nodegate(manifests, append([]string{"check", "-f", "-", "--kubernetes-version=1.34", "--policy", file}, flags...)...)
}

func asJSON(manifest string) []byte {
	GinkgoHelper()
	encoded, err := yaml.YAMLToJSON([]byte(manifest))
	Expect(err).NotTo(HaveOccurred())
	return encoded
}

// whole lays a fragment over a valid object of its kind.
func whole(fragment string) string {
	GinkgoHelper()
	base := cluster{name: "cooked"}.String()
	if kind := regexp.MustCompile(`kind: (\w+)`).FindStringSubmatch(fragment)[1]; kind != "Cluster" {
		base = nodeClass{kind: kind, name: "cooked"}.String()
	}
	merged, err := jsonpatch.MergePatch(asJSON(base), asJSON(fragment))
	Expect(err).NotTo(HaveOccurred())
	return string(merged)
}

var _ = It("each recipe of the NodePolicy cookbook refuses and admits what it says, in a cluster and in check", func() {
	page, err := os.ReadFile(controlplane.Path("docs", "policies.md"))
	Expect(err).NotTo(HaveOccurred())
	recipes := regexp.MustCompile("(?s)```yaml\n(.*?)---\n# Refused by (\\S+)\n(.*?)---\n# Admitted\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	Expect(recipes).To(And(Not(BeEmpty()), HaveLen(strings.Count(string(page), "```yaml"))))
	DeferCleanup(repealAll)

	for _, recipe := range recipes {
		policy, rule, refused, admitted := recipe[1], recipe[2], whole(recipe[3]), whole(recipe[4])
		By(rule)
		Expect(apply(policy)).To(beAdmittedSilently())
		awaitPolicies()
		Expect(apply(refused, dryRun)).To(beRefused("(nodegate " + rule + ")"))
		Expect(apply(admitted, dryRun)).To(And(beAdmitted(), HaveField("Output", Not(ContainSubstring("NodePolicy")))))
		Expect(kubectl(policy, "delete", "-f", "-")).To(beAdmitted())

		Expect(checkUnder(policy, refused)).To(beRefused("(" + rule + ")"))
		Expect(checkUnder(policy, admitted)).To(beAdmitted())
	}
})
