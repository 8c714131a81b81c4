// Package certs serves the webhooks' certificate, and says what is wrong with one.
package certs

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"slices"
	"time"

	"github.com/nodegate/nodegate/internal/rules"
)

// Problem is a fault and the way to mend it. It never holds key material.
type Problem struct {
	Cause, Fix string
}

func (p *Problem) String() string { return p.Cause + "; fix: " + p.Fix }

const reissue = "delete the certificate's Secret, and cert-manager issues a new one"

// Parse returns a pair that can serve TLS now, or the reason that it cannot.
func Parse(certPEM, keyPEM []byte, now time.Time) (*tls.Certificate, *Problem) {
	if len(certPEM) == 0 || len(keyPEM) == 0 {
		return nil, &Problem{"the certificate or its key is empty", reissue}
	}
	pair, err := tls.X509KeyPair(certPEM, keyPEM)
	if err != nil {
		return nil, &Problem{"the certificate and key are no valid pair (" + err.Error() + ")", reissue}
	}
	if uses := pair.Leaf.ExtKeyUsage; len(uses) > 0 && !slices.Contains(uses, x509.ExtKeyUsageServerAuth) && !slices.Contains(uses, x509.ExtKeyUsageAny) {
		return nil, &Problem{"the certificate is not for servers", `add "server auth" to the Certificate's spec.usages`}
	}
	if problem := checkDates(pair.Leaf, now); problem != nil {
		return nil, problem
	}
	return &pair, nil
}

func checkDates(leaf *x509.Certificate, now time.Time) *Problem {
	switch {
	case now.After(leaf.NotAfter):
		return &Problem{"the certificate expired at " + leaf.NotAfter.Format(time.RFC3339), "see that cert-manager is running, and it renews the certificate"}
	case now.Before(leaf.NotBefore):
		return &Problem{"the certificate is not valid until " + leaf.NotBefore.Format(time.RFC3339), "set the clocks of this machine and of cert-manager's node"}
	}
	return nil
}

// CheckTrust makes the API server's checks on a pair from Parse: the webhook's caBundle signed it, for the host.
func CheckTrust(pair *tls.Certificate, caBundle []byte, host string, now time.Time) *Problem {
	const inject = "see that cert-manager's cainjector is running, and that the annotation cert-manager.io/inject-ca-from names the CA's Certificate"
	options := x509.VerifyOptions{Roots: x509.NewCertPool(), Intermediates: x509.NewCertPool(), CurrentTime: now}
	if !options.Roots.AppendCertsFromPEM(caBundle) {
		return &Problem{"the caBundle holds no certificate", inject}
	}
	if pair.Leaf.VerifyHostname(host) != nil {
		return &Problem{"the certificate is not for " + rules.Quote(host), "add that name to the Certificate's spec.dnsNames"}
	}
	for _, der := range pair.Certificate[1:] {
		intermediate, err := x509.ParseCertificate(der)
		if err != nil {
			return &Problem{fmt.Sprintf("the certificate's chain is malformed (%v)", err), reissue}
		}
		options.Intermediates.AddCert(intermediate)
	}
	if _, err := pair.Leaf.Verify(options); err != nil {
		return &Problem{"the caBundle does not vouch for the certificate: " + rules.Quote(err.Error()), inject + "; if the CA was replaced, " + reissue}
	}
	return nil
}
