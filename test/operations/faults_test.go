package operations

import (
	"context"
	"encoding/pem"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"

	"github.com/nodegate/nodegate/internal/cli/doctor"
	"github.com/nodegate/nodegate/test/controlplane"
)

type (
	hook       = admissionv1.ValidatingWebhook
	validating = admissionv1.ValidatingWebhookConfiguration
	mutating   = admissionv1.MutatingWebhookConfiguration
	crd        = apiextensionsv1.CustomResourceDefinition
)

// selfSigned makes a pair whose life began an hour ago.
func selfSigned(host string, life time.Duration) (certPEM, keyPEM []byte) {
	GinkgoHelper()
	certPEM, keyPEM, err := cert.GenerateSelfSignedCertKeyWithOptions(cert.SelfSignedCertKeyOptions{Host: host, MaxAge: life})
	Expect(err).NotTo(HaveOccurred())
	return certPEM, keyPEM
}

func holding(host string, life time.Duration) func(*corev1.Secret) {
	return func(s *corev1.Secret) { s.Data["tls.crt"], s.Data["tls.key"] = selfSigned(host, life) }
}

var _ = Describe("doctor finds", func() {
	BeforeEach(func() { Eventually(diagnose).Should(beHealthy()) })

	DescribeTable("a fault in the webhooks",
		func(ctx SpecContext, edit func(*hook), want ...OmegaMatcher) {
			spoil(ctx, &validating{ObjectMeta: metav1.ObjectMeta{Name: "nodegate-validating-webhook-configuration"}}, func(c *validating) {
				for i := range c.Webhooks {
					edit(&c.Webhooks[i])
				}
			})
			Eventually(diagnose).Should(find(want...))
		},
		Entry("nothing listens", func(w *hook) { w.ClientConfig.URL = new(closedPort()) },
			finding("reachability", doctor.Problem, "connection refused", "No replica is ready")),
		Entry("the port never answers", func(w *hook) {
			silent, err := net.Listen("tcp", "127.0.0.1:0")
			Expect(err).NotTo(HaveOccurred())
			DeferCleanup(silent.Close)
			w.ClientConfig.URL, w.TimeoutSeconds = new("https://"+silent.Addr().String()), new(int32(1))
		}, finding("reachability", doctor.Problem, "failed calling webhook", "security groups and network policies")),
		Entry("the replica hangs up", func(w *hook) {
			rude := httptest.NewTLSServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
			DeferCleanup(rude.Close)
			w.ClientConfig.URL = &rude.URL
			w.ClientConfig.CABundle = pem.EncodeToMemory(&pem.Block{Type: cert.CertificateBlockType, Bytes: rude.Certificate().Raw})
		}, finding("reachability", doctor.Problem, "EOF", "Read the manager's log")),
		Entry("the Service is missing", func(w *hook) {
			w.ClientConfig.URL, w.ClientConfig.Service = nil, &admissionv1.ServiceReference{Namespace: controlplane.Namespace, Name: "gone"}
		}, finding("reachability", doctor.Problem, `service "gone" not found`, "The Service is missing"),
			finding("ca-bundle", doctor.Problem, `not for "gone.nodegate-system.svc"`, "spec.dnsNames")),
		Entry("no CA was injected", func(w *hook) { w.ClientConfig.CABundle = nil },
			finding("reachability", doctor.Problem, "x509:", "CA bundle"),
			finding("ca-bundle", doctor.Problem, "the caBundle holds no certificate", "cainjector")),
		Entry("another CA was injected", func(w *hook) { w.ClientConfig.CABundle = foreignCA() },
			finding("reachability", doctor.Problem, "x509:", "CA bundle"),
			finding("ca-bundle", doctor.Problem, "does not vouch", "if the CA was replaced")),
		Entry("they fail open, and are down", func(w *hook) { w.ClientConfig.URL, w.FailurePolicy = new(closedPort()), new(admissionv1.Ignore) },
			finding("webhooks", doctor.Warning, "admit anything", "back to Fail"),
			finding("reachability", doctor.Problem, "a bad NodePolicy was admitted", "Mend the webhook configurations")),
	)

	It("webhooks that are not registered", func(ctx SpecContext) {
		spoil(ctx, &mutating{ObjectMeta: metav1.ObjectMeta{Name: "nodegate-mutating-webhook-configuration"}}, func(c *mutating) { c.Webhooks = nil })
		Eventually(diagnose).Should(find(
			finding("webhooks", doctor.Problem, "Not registered: launchclass.default.nodegate.io", "manifests again"),
			finding("reachability", doctor.Problem, "got no defaults", "Mend the webhook configurations")))
	})

	It("webhooks that another installation left", func(ctx SpecContext) {
		leftover := &mutating{ObjectMeta: metav1.ObjectMeta{Name: "leftover"}, Webhooks: cp.Env.WebhookInstallOptions.MutatingWebhooks[0].Webhooks}
		Expect(cp.Client.Create(ctx, leftover)).To(Succeed())
		DeferCleanup(func(ctx context.Context) error { return cp.Client.Delete(ctx, leftover) })
		Expect(diagnose(Default)).To(find(finding("webhooks", doctor.Problem, "more than once", "another installation")))
	})

	DescribeTable("a fault in the certificate",
		func(ctx SpecContext, edit func(*corev1.Secret), want ...OmegaMatcher) {
			spoil(ctx, servingSecret(), edit)
			Expect(diagnose(Default)).To(find(want...))
		},
		Entry("it is empty", func(s *corev1.Secret) { s.Data = nil }, finding("certificate", doctor.Problem, "is empty", "issues a new one")),
		Entry("it has another's key", func(s *corev1.Secret) { _, s.Data["tls.key"] = selfSigned("127.0.0.1", 0) },
			finding("certificate", doctor.Problem, "no valid pair", "issues a new one"), finding("ca-bundle", doctor.NotChecked, "a valid certificate", "")),
		Entry("it has expired", holding("127.0.0.1", time.Minute), finding("certificate", doctor.Problem, "expired at", "cert-manager is running")),
		Entry("it is about to", holding("127.0.0.1", 70*time.Minute), finding("certificate", doctor.Warning, "overdue for renewal", "Renew it")),
		Entry("it is for another name", holding("other.example", 0), finding("ca-bundle", doctor.Problem, `not for "127.0.0.1"`, "spec.dnsNames")),
		Entry("nothing will renew it", func(s *corev1.Secret) { s.Annotations = map[string]string{"cert-manager.io/certificate-name": s.Name} },
			finding("certificate", doctor.Problem, "cert-manager is not installed", "install cert-manager")),
	)

	It("a Secret that was never issued, and why", func() {
		Expect(diagnose(Default, "--secret", "absent")).To(find(
			finding("certificate", doctor.Problem, "Secret nodegate-system/absent does not exist", "--secret"),
			finding("certificate", doctor.Problem, "cert-manager is not installed", "install cert-manager")))
	})

	blueprints := func() *crd { return &crd{ObjectMeta: metav1.ObjectMeta{Name: "blueprintreports.nodegate.io"}} }

	It("a CRD of an older version", func(ctx SpecContext) {
		spoil(ctx, blueprints(), func(c *crd) {
			delete(c.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["status"].Properties["findings"].Items.Schema.Properties, "field")
		})
		Expect(diagnose(Default)).To(find(finding("crds", doctor.Problem, "out of date, so the API server drops status.findings[].field", "manifests again")))
	})

	It("a CRD that is missing", func(ctx SpecContext) {
		Expect(cp.Client.Delete(ctx, blueprints())).To(Succeed())
		DeferCleanup(func() error { return cp.Install(controlplane.Nodegate) })
		Eventually(diagnose).Should(find(finding("crds", doctor.Problem, "Not installed: blueprintreports.nodegate.io", "manifests again")))
	})
})

var foreignCA = sync.OnceValue(func() []byte {
	certPEM, _ := selfSigned("127.0.0.1", 0)
	return certPEM
})
