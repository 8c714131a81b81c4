package certs_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestCerts(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	RunSpecs(t, "Certificates")
}

const host = "webhook.example.svc"

var noon = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

type issued struct {
	leaf            *x509.Certificate
	key             *ecdsa.PrivateKey
	certPEM, keyPEM []byte
}

// issue makes a certificate for host, valid for a day from noon. Without a parent it signs itself.
func issue(parent *issued, changes ...func(*x509.Certificate)) *issued {
	GinkgoHelper()
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: rand.Text()}, DNSNames: []string{host},
		NotBefore: noon, NotAfter: noon.Add(24 * time.Hour), BasicConstraintsValid: true,
	}
	for _, change := range changes {
		change(template)
	}
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	if parent == nil {
		parent = &issued{leaf: template, key: key}
	}
	der := must(x509.CreateCertificate(rand.Reader, template, parent.leaf, key.Public(), parent.key))
	return &issued{
		leaf: must(x509.ParseCertificate(der)), key: key,
		certPEM: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}),
		keyPEM:  pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))}),
	}
}

func asCA(c *x509.Certificate) { c.IsCA = true }
