package webhooks

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	admissionv1 "k8s.io/api/admission/v1"
)

var _ = Describe("the admission metrics", func() {
	var (
		registry *prometheus.Registry
		counts   *meter
	)
	BeforeEach(func() {
		registry = prometheus.NewPedanticRegistry()
		counts = newMeter(registry)
	})
	exported := func() string { return post(promhttp.HandlerFor(registry, promhttp.HandlerOpts{}), "").Body.String() }
	tagged := func(tags string) string {
		return nodeClassReview("CREATE", nodeClass{name: "a", spec: "tags: {" + tags + "}"}.String())
	}

	DescribeTable("count a request once, under its verdict",
		func(path, body, verdict string, findings ...string) {
			post(counts.measure("/w", handlersOfEmptyCluster()[path]), body)
			for _, each := range []string{"allow", "warn", "deny", "error"} {
				want := 0
				if each == verdict {
					want = 1
				}
				Expect(exported()).To(ContainSubstring("nodegate_admission_requests_total{verdict=%q,webhook=\"/w\"} %d\n", each, want))
			}
			Expect(exported()).To(ContainSubstring(`nodegate_admission_duration_seconds_count{webhook="/w"} 1`))
			for _, finding := range findings {
				Expect(exported()).To(ContainSubstring("nodegate_admission_findings_total" + finding))
			}
		},
		Entry(nil, ec2NodeClassPath, tagged("team: a"), "allow"),
		Entry(nil, ec2NodeClassPath, tagged(`"AWS:a": b`), "warn", `{rule="tags.reserved-prefix",severity="warn",webhook="/w"} 1`),
		Entry(nil, ec2NodeClassPath, tagged(`"aws:a": b, "aws:c": d`), "deny", `{rule="tags.reserved-prefix",severity="deny",webhook="/w"} 2`),
		Entry(nil, ec2NodeClassPath, "{", "error"),
		Entry(nil, "/advise-rollout", `{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","request":{"operation":"UPDATE"}}`, "allow"),
	)

	It("count a panic as an error", func() {
		broken := counts.measure("/w", http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic("a bug") }))
		Expect(func() { post(broken, "") }).To(Panic())
		Expect(exported()).To(ContainSubstring(`{verdict="error",webhook="/w"} 1`))
	})

	It("give only so many custom rules a label of their own", func() {
		for i := range mostCustomRules {
			rule := fmt.Sprintf("custom.rule-%d", i)
			Expect(counts.labelOf(rule)).To(Equal(rule))
		}
		Expect(counts.labelOf("custom.late")).To(Equal("custom.*"))
		Expect(counts.labelOf("custom.rule-0")).To(Equal("custom.rule-0"))
		Expect(counts.labelOf("tags.too-many")).To(Equal("tags.too-many"))
	})
})

// BenchmarkMeter gives what the metrics add to a request.
func BenchmarkMeter(b *testing.B) {
	allowed := &admissionv1.AdmissionResponse{Allowed: true}
	measured := newMeter(nil).measure("/w", http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { noteAnswer(r.Context(), allowed, nil) }))
	request := httptest.NewRequest(http.MethodPost, "/", nil)
	b.ReportAllocs()
	for b.Loop() {
		measured.ServeHTTP(nil, request)
	}
}
