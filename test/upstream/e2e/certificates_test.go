//go:build e2e

package e2e

import (
	"crypto/tls"
	"crypto/x509"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/certs"
	"github.com/nodegate/nodegate/test/controlplane"
)

const servingCert, ca = "nodegate-serving-cert", "nodegate-ca"

func issued(name string) (*x509.Certificate, error) {
	secret := &corev1.Secret{}
	if err := cluster.Client.Get(ctx, installed(name), secret); err != nil {
		return nil, err
	}
	pair, err := tls.X509KeyPair(secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey])
	return pair.Leaf, err
}

// renew does what cmctl renew does, and waits for the new certificate.
func renew(name string) {
	GinkgoHelper()
	const issue = `[{"op": "add", "path": "/status/conditions/-", "value": {"type": "Issuing", "status": "True", "reason": "ManuallyTriggered"}}]`
	old := must(issued(name))
	// The server refuses a second Issuing condition, until cert-manager has cleared the last renewal's.
	Eventually(func() error {
		return cluster.Kubectl("-n", controlplane.Namespace, "patch", "certificate", name, "--subresource=status", "--type=json", "-p", issue).Run()
	}).Should(Succeed())
	Eventually(issued).WithArguments(name).ShouldNot(Satisfy(old.Equal))
}

func (p *pod) serving() (*x509.Certificate, error) {
	connection, err := tls.Dial("tcp", p.webhook, &tls.Config{InsecureSkipVerify: true})
	if err != nil {
		return nil, err
	}
	return connection.ConnectionState().PeerCertificates[0], connection.Close()
}

func renewAndServe() {
	GinkgoHelper()
	renew(servingCert)
	// cert-manager issues once more when its cache of Secrets trails, so the latest is read each time.
	Eventually(func(g Gomega) {
		leaf := must(issued(servingCert))
		for _, p := range replicas.pods {
			g.Expect(p.serving()).To(Satisfy(leaf.Equal))
			g.Expect(p.metric("nodegate_certificate_expiration_timestamp_seconds")()).To(BeNumerically("==", leaf.NotAfter.Unix()))
			g.Expect(p.metric("nodegate_certificate_reload_failing")()).To(BeZero())
		}
	}).Should(Succeed())
	traffic.handshake()
}

func caBundle() ([]byte, error) {
	configuration, err := stored(&admissionregistrationv1.ValidatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: "nodegate-validating-webhook-configuration"},
	})()
	if err != nil {
		return nil, err
	}
	return configuration.Webhooks[0].ClientConfig.CABundle, nil
}

var _ = Describe("With cert-manager", func() {
	It("fails no request while the certificate and its CA are renewed", func() {
		renewAndServe()

		before := must(caBundle())
		renew(ca)
		Eventually(caBundle).ShouldNot(Equal(before))
		traffic.handshake()

		renewAndServe()
		traffic.expectNoFailure()
		Eventually(replicas.pods[0].metric("nodegate_certificate_ready")).Should(Equal(1.0))
	})

	It("serves the last good pair while the files are broken", func() {
		for _, p := range replicas.pods {
			// A late write to the Secret would mend the file.
			Eventually(func() (float64, error) {
				Expect(os.WriteFile(filepath.Join(p.volume, corev1.TLSPrivateKeyKey), []byte("broken"), 0o600)).To(Succeed())
				return p.metric("nodegate_certificate_reload_failing")()
			}).Should(Equal(1.0))
			Expect(p.probe("/readyz")).To(Succeed())
		}
		traffic.handshake()

		renewAndServe()
		traffic.expectNoFailure()
	})

	It("traces a Certificate that is not ready to its CA's missing Issuer, with the shipped rights", func() {
		apply := cluster.Kubectl("apply", "-n", controlplane.Namespace, "-f", "-")
		apply.Stdin = strings.NewReader(`---
{apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: root}, spec: {isCA: true, commonName: root, secretName: root, issuerRef: {name: absent}}}
---
{apiVersion: cert-manager.io/v1, kind: Issuer, metadata: {name: root}, spec: {ca: {secretName: root}}}
---
{apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: leaf}, spec: {dnsNames: [leaf.example], secretName: leaf, issuerRef: {name: root}}}
`)
		Expect(apply.Run()).To(Succeed())
		config := rest.CopyConfig(cluster.Config)
		config.Impersonate.UserName = "system:serviceaccount:" + controlplane.Namespace + ":" + replicas.Spec.Template.Spec.ServiceAccountName
		Eventually(certs.Explain).WithArguments(ctx, must(client.New(config, client.Options{})), installed("leaf")).Should(HaveValue(HaveField("Cause",
			`Certificate "nodegate-system/leaf" is not ready: Certificate "nodegate-system/root" is not ready: Issuer "absent" does not exist`)))
	})
})
