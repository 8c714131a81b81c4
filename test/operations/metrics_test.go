package operations

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/rest"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/test/awssim"
	"github.com/nodegate/nodegate/test/controlplane"
)

// scrape does as the ServiceMonitor says.
func scrape(token string) (string, error) {
	scraper, err := rest.HTTPClientFor(&rest.Config{BearerToken: token, TLSClientConfig: rest.TLSClientConfig{Insecure: true}})
	if err != nil {
		return "", err
	}
	return controlplane.Fetch(scraper, "https://"+metricsAddress+"/metrics")
}

var _ = Describe("/metrics", func() {
	It("serves the shipped scraper, and nobody who lacks its right", func() {
		Eventually(scrape).WithArguments(tokenOf("nodegate-metrics-scraper")).Should(ContainSubstring("nodegate_admission_requests_total"))
		Expect(scrape("")).Error().To(MatchError(HavePrefix("401 ")))
		Expect(scrape("not-a-token")).Error().To(MatchError(ContainSubstring("Authentication failed")))
		Expect(scrape(tokenOf("nodegate-controller-manager"))).Error().To(MatchError(HavePrefix("403 ")))
	})

	It("has every metric and label that the alerts and the dashboard ask for, and the manual names each metric", func(ctx SpecContext) {
		exercise(ctx)
		token, apiServer := tokenOf("nodegate-metrics-scraper"), kubectl("get", "--raw", "/metrics")
		exported := map[string]sets.Set[string]{"up": {}}
		addSeries(exported, apiServer, "apiserver_admission_")
		Eventually(func() error {
			text, err := scrape(token)
			addSeries(exported, text, "")
			for _, query := range shippedQueries() {
				err = errors.Join(err, checkQuery(query, exported))
			}
			return err
		}).Should(Succeed())

		var manual string
		for _, page := range []string{"operations.md", "ami-lifecycle.md", "node-groups.md"} {
			manual += string(read(controlplane.Path("docs", page)))
		}
		for name := range exported {
			if name = histogramPart.ReplaceAllString(name, ""); strings.HasPrefix(name, "nodegate_") {
				Expect(strings.Contains(manual, "`"+name+"`")).To(BeTrue(), "the manual lacks %s", name)
			}
		}
	})
})

var _ = DescribeTable("the check of a query",
	func(query, fault string) {
		Expect(checkQuery(query, map[string]sets.Set[string]{"calls": sets.New("kind")})).To(MatchError(ContainSubstring(fault)))
	},
	Entry(nil, `sum(rate(calls[5m])) / sum(cals)`, "no metric cals"),
	Entry(nil, `sum by (knd) (calls)`, "no label knd"),
	Entry(nil, `calls{kind="a", type!~"b"}`, "no label type"),
)

// exercise gives every metric a reason to exist.
func exercise(ctx context.Context) {
	GinkgoHelper()
	image := awssim.Image{ID: awssim.ID("ami", "aging"), Name: "aging", Deprecates: time.Now().AddDate(0, 0, 7)}
	aws.PutImage(image)
	class := workingClass.DeepCopy()
	class.Spec.AMISelectorTerms[0].ID = &image.ID
	Eventually(func() error { return cp.Client.Create(ctx, controlplane.Unlaunchable(class)) }).Should(MatchError(ContainSubstring("tags.reserved-prefix")))

	spec, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&class.Spec.NodeClassSpec)
	Expect(err).NotTo(HaveOccurred())
	Expect(cp.Client.Create(ctx, &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "karpenter.k8s.aws/v1", "kind": "EC2NodeClass", "metadata": map[string]any{"name": "aging"}, "spec": spec,
	}})).To(Succeed())

	aws.PutAutoScalingGroup(awssim.AutoScalingGroup{
		Name: "short", Desired: 1, Max: 1, Activities: []awssim.Activity{awssim.LaunchFailed("There is no capacity.", time.Now())},
	})
	Expect(cp.Client.Create(ctx, &v1alpha1.NodeGroupMonitor{
		ObjectMeta: metav1.ObjectMeta{Name: "short"},
		Spec:       v1alpha1.NodeGroupMonitorSpec{Source: v1alpha1.GroupSource{Kind: v1alpha1.SourceAutoScalingGroup, Name: "short"}},
	})).To(Succeed())
}

var (
	word          = regexp.MustCompile(`\b[a-z_]\w*\(?`)
	labelName     = regexp.MustCompile(`(\w+)(?:=|!=|!~)~?"`)
	grouping      = regexp.MustCompile(`by \([^)]*\)`)
	notMetrics    = regexp.MustCompile(`\{[^}]*\}|\[[^]]*\]|\w+ by \([^)]*\)|\bor\b`)
	histogramPart = regexp.MustCompile(`_(bucket|sum|count)$`)
)

func labelsIn(text string) (names []string) {
	for _, match := range labelName.FindAllStringSubmatch(text, -1) {
		names = append(names, match[1])
	}
	return names
}

func addSeries(exported map[string]sets.Set[string], scraped, prefix string) {
	for line := range strings.Lines(scraped) {
		if name := word.FindString(line); name != "" && strings.HasPrefix(line, name) && strings.HasPrefix(name, prefix) {
			exported[name] = exported[name].Union(sets.New(labelsIn(line)...))
		}
	}
}

// checkQuery finds the metrics and labels that a query names in vain. promtool checks its syntax.
func checkQuery(query string, exported map[string]sets.Set[string]) error {
	known := sets.New("job", "by")
	for _, name := range word.FindAllString(notMetrics.ReplaceAllString(query, " "), -1) {
		if labels, exists := exported[name]; exists {
			known = known.Union(labels)
		} else if !strings.HasSuffix(name, "(") {
			return fmt.Errorf("no metric %s, in %s", name, query)
		}
	}
	used := sets.New(labelsIn(query)...).Insert(word.FindAllString(strings.Join(grouping.FindAllString(query, -1), " "), -1)...)
	if unknown := slices.Sorted(maps.Keys(used.Difference(known))); len(unknown) > 0 {
		return fmt.Errorf("no label %s, in %s", unknown[0], query)
	}
	return nil
}
