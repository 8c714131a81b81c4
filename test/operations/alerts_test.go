package operations

import (
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/nodegate/nodegate/test/controlplane"
)

type alert struct {
	Alert, Expr string
	Annotations struct {
		Runbook string `json:"runbook_url"`
	}
}

func shippedAlerts() (all []alert) {
	GinkgoHelper()
	var rule struct {
		Spec struct{ Groups []struct{ Rules []alert } }
	}
	Expect(yaml.Unmarshal(read(controlplane.Path("config", "prometheus", "rules.yaml")), &rule)).To(Succeed())
	for _, group := range rule.Spec.Groups {
		all = append(all, group.Rules...)
	}
	Expect(all).NotTo(BeEmpty())
	return all
}

func shippedQueries() (all []string) {
	GinkgoHelper()
	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	Expect(yaml.Unmarshal(read(controlplane.Path("config", "grafana", "nodegate.json")), &dashboard)).To(Succeed())
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			all = append(all, target.Expr)
		}
	}
	Expect(all).NotTo(BeEmpty())
	for _, each := range shippedAlerts() {
		all = append(all, each.Expr)
	}
	return all
}

var _ = Describe("each alert", func() {
	It("links to its runbook, and each runbook has its alert", func() {
		var headings []string
		for _, each := range shippedAlerts() {
			Expect(each.Annotations.Runbook).To(HaveSuffix("/docs/runbooks.md#" + strings.ToLower(each.Alert)))
			headings = append(headings, "## "+each.Alert)
		}
		runbooks := string(read(controlplane.Path("docs", "runbooks.md")))
		Expect(regexp.MustCompile(`(?m)^## .*`).FindAllString(runbooks, -1)).To(ConsistOf(headings))
	})

	It("fires in one of promtool's tests", func() {
		tests := string(read("testdata/alerts.yaml"))
		for _, each := range shippedAlerts() {
			Expect(tests).To(ContainSubstring("{alertname=%q", each.Alert))
		}
	})
})
