package plan_test

import (
	"regexp"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/cli/plan"
	"github.com/nodegate/nodegate/internal/policy"
)

var _ = Describe("a limit on replaced machines", func() {
	findings := func(limit int32, steps ...step) []plan.Finding {
		report, err := planned(append(steps, func(w *world) {
			w.policies = policy.NewSet(policy.Compile(&v1alpha1.NodePolicy{
				ObjectMeta: metav1.ObjectMeta{Name: "house"}, Spec: v1alpha1.NodePolicySpec{MaxReplacedNodes: &limit},
			}))
		})...)
		Expect(err).NotTo(HaveOccurred())
		return report.Findings
	}
	move := func(zone string) step { return edit(cluster, web+"/failureDomain", zone) }

	It("counts a Cluster's machines, and allows the limit itself", func() {
		Expect(findings(2, move("b"))).To(BeEmpty())
		Expect(findings(1, move("b"))).To(ConsistOf(And(
			HaveField("Name", "shop"), HaveField("Message", ContainSubstring("This change may replace 2 nodes, and the limit is 1")))))
	})

	It("is lifted for one change only", func() {
		const annotations = "/metadata/annotations"
		acknowledgement := "{" + regexp.MustCompile(`nodegate.io/\S+: [\w-]+`).FindString(findings(1, move("b"))[0].Message) + "}"
		Expect(findings(1, move("b"), edit(cluster, annotations, acknowledgement))).To(BeEmpty())
		Expect(findings(1, move("c"), edit(cluster, annotations, acknowledgement))).To(HaveLen(1))
		Expect(findings(1, given(cluster, annotations, acknowledgement), move("b"))).To(HaveLen(1))
	})
})
