package webhooks

import (
	"fmt"
	"os/exec"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/test/controlplane"
)

func nodeClaim(name, pool, class string) string {
	return fmt.Sprintf(`---
apiVersion: karpenter.sh/v1
kind: NodeClaim
metadata: {name: %s, labels: {karpenter.sh/nodepool: %s}}
spec:
  nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: %s}
  requirements: []
`, name, pool, class)
}

// nodegate runs a command of the binary against the cluster, with no AWS credentials.
func nodegate(stdin string, args ...string) outcome {
	cmd := exec.Command(binary, args...)
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Env = append(controlplane.EnvWithAWS(noCredentials), "KUBECONFIG="+cp.Kubeconfig)
	output, err := cmd.CombinedOutput()
	return outcome{Succeeded: err == nil, Output: string(output)}
}

var _ = Describe("blast radius", Ordered, func() {
	retagged := nodeClass{name: "busy", spec: "tags: {team: data}"}.String()
	dryRunRetagged := func() outcome { return apply(retagged, dryRun) }

	BeforeAll(func() {
		Expect(apply(nodeClass{name: "busy", spec: "tags: {team: web}"}.String())).To(beAdmittedSilently())
		Expect(apply(nodeClaim("a", "web", "busy") + nodeClaim("b", "web", "busy") + nodeClaim("c", "batch", "busy") + nodeClaim("d", "web", "other"))).To(beAdmitted())
	})

	It("is a warning, under a dry run too", func() {
		Eventually(dryRunRetagged).Should(beAdmitted("Warning: this change replaces 3 nodes in 2 NodePools, because spec.tags changed"))
	})

	It("is the same in plan, which changes nothing", func() {
		Expect(nodegate(retagged, "plan", "-f", "-", "-o", "json").Output).To(MatchJSON(
			`{"changes":[{"kind":"EC2NodeClass","name":"busy","effect":"rollout","replaced":3,"nodePools":2,"because":["spec.tags"]}]}`))
		Expect(kubectl("", "get", "ec2nodeclass/busy", "-o=jsonpath={.spec.tags.team}").Output).To(Equal("web"))
	})

	It("is none in plan for the manifest as it was applied, without the CRD's defaults", func() {
		Expect(nodegate(nodeClass{name: "busy", spec: "tags: {team: web}"}.String(), "plan", "-f", "-", "-o", "json")).To(beAdmitted(`"effect": "none"`))
	})

	It("is only possible for a changed selector", func() {
		Expect(patch("ec2nodeclass/busy", `{"spec":{"amiSelectorTerms":[{"alias":"al2023@v20251001"}]}}`, dryRun)).
			To(beAdmitted("Warning: this change may replace 3 nodes in 2 NodePools, because spec.amiSelectorTerms changed"))
	})

	It("is silent for metadata and an added subnet term", func() {
		Expect(patch("ec2nodeclass/busy", `{"metadata":{"labels":{"a":"b"}},
			"spec":{"subnetSelectorTerms":[{"tags":{"tier":"spare"}},{"tags":{"tier":"private"}}]}}`, dryRun)).To(beAdmittedSilently())
	})

	It("follows the NodeClaims", func() {
		Expect(kubectl("", "delete", "nodeclaims", "b", "c")).To(beAdmitted())
		Eventually(dryRunRetagged).Should(beAdmitted("replaces 1 node in 1 NodePool,"))
	})
})
