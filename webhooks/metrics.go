package webhooks

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/nodegate/nodegate/internal/rules"
)

const (
	// Users name custom rules, so only this many get a label value of their own.
	mostCustomRules = 200
	customPrefix    = "custom."
)

// meter counts what the webhooks answer. No label holds anything from a request's object.
type meter struct {
	requests, findings *prometheus.CounterVec
	duration           *prometheus.HistogramVec

	mu          sync.Mutex
	customRules sets.Set[string]
}

func newMeter(registry prometheus.Registerer) *meter {
	factory := promauto.With(registry)
	return &meter{
		customRules: sets.New[string](),
		requests: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "nodegate_admission_requests_total", Help: "Admission requests, by verdict: allow, warn, deny, or error for one that got none.",
		}, []string{"webhook", "verdict"}),
		findings: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "nodegate_admission_findings_total", Help: "Denials and warnings given at admission, by rule.",
		}, []string{"webhook", "rule", "severity"}),
		duration: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name: "nodegate_admission_duration_seconds", Help: "Time to read, judge and answer an admission request.",
			// The last is the webhooks' timeout.
			Buckets: []float64{.0001, .00025, .0005, .001, .0025, .005, .01, .025, .1, .25, 1, 2.5, 5},
		}, []string{"webhook"}),
	}
}

// answered is how a handler tells the meter around it what it said.
type answered struct {
	given    bool
	verdict  rules.Severity
	findings []rules.Finding
}

type answeredKey struct{}

func noteAnswer(ctx context.Context, response *admissionv1.AdmissionResponse, findings []rules.Finding) {
	note, measured := ctx.Value(answeredKey{}).(*answered)
	if !measured {
		return
	}
	note.given, note.findings = true, findings
	if !response.Allowed {
		note.verdict = rules.Deny
	} else if len(response.Warnings) > 0 {
		note.verdict = rules.Warn
	}
}

// measure makes a webhook's series at once, so that a request need not look them up, and a rate sees the first.
func (m *meter) measure(path string, next http.Handler) http.Handler {
	duration, failed := m.duration.WithLabelValues(path), m.requests.WithLabelValues(path, "error")
	var verdicts [rules.Deny + 1]prometheus.Counter
	for verdict := range verdicts {
		verdicts[verdict] = m.requests.WithLabelValues(path, rules.Severity(verdict).String())
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		start, note := time.Now(), &answered{}
		defer func() {
			duration.Observe(time.Since(start).Seconds())
			if !note.given {
				failed.Inc()
				return
			}
			verdicts[note.verdict].Inc()
			for i := range note.findings {
				f := &note.findings[i]
				m.findings.WithLabelValues(path, m.labelOf(f.Rule), f.Severity.String()).Inc()
			}
		}()
		next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), answeredKey{}, note)))
	})
}

func (m *meter) labelOf(rule string) string {
	if !strings.HasPrefix(rule, customPrefix) {
		return rule
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.customRules) >= mostCustomRules && !m.customRules.Has(rule) {
		return customPrefix + "*"
	}
	m.customRules.Insert(rule)
	return rule
}
