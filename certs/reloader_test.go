package certs_test

import (
	"context"
	"crypto/x509"
	"os"
	"path/filepath"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/prometheus/client_golang/prometheus"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"

	"github.com/nodegate/nodegate/certs"
)

var _ = Describe("A Reloader", func() {
	var (
		ctx               context.Context
		logged            *gbytes.Buffer
		certFile, keyFile string
		clock             *clocktesting.FakePassiveClock
		reloader          *certs.Reloader
	)
	BeforeEach(func() {
		folder := GinkgoT().TempDir()
		certFile, keyFile = filepath.Join(folder, "tls.crt"), filepath.Join(folder, "tls.key")
		clock, logged = clocktesting.NewFakePassiveClock(noon), gbytes.NewBuffer()
		ctx = log.IntoContext(context.Background(), zap.New(zap.WriteTo(logged)))
		reloader = certs.NewReloader(certFile, keyFile, clock, prometheus.NewRegistry())
	})
	load := func(pair *issued) {
		Expect(os.WriteFile(certFile, pair.certPEM, 0o600)).To(Succeed())
		Expect(os.WriteFile(keyFile, pair.keyPEM, 0o600)).To(Succeed())
		reloader.Reload(ctx)
	}
	serving := func() *x509.Certificate { return must(reloader.GetCertificate(nil)).Leaf }

	It("is ready only from the arrival of the files until they expire, and again once they are renewed", func() {
		reloader.Reload(ctx)
		Expect(reloader.Ready(nil)).To(MatchError(HavePrefix("cannot open " + certFile + ": no such file or directory; fix: ")))
		load(issue(nil))
		Expect(reloader.Ready(nil)).To(Succeed())

		clock.SetTime(noon.Add(24*time.Hour + time.Second))
		Expect(reloader.Ready(nil)).To(MatchError(HavePrefix("the certificate expired at 2026-03-03T12:00:00Z; fix: ")))
		renewed := issue(nil, func(c *x509.Certificate) { c.NotAfter = noon.AddDate(0, 1, 0) })
		load(renewed)
		Expect(reloader.Ready(nil)).To(Succeed())
		Expect(serving()).To(Equal(renewed.leaf))
	})

	DescribeTable("keeps the last good pair, and logs the cause once, when the new one",
		func(cause string, broken func() *issued) {
			good, bad := issue(nil), broken()
			load(good)
			load(bad)
			load(bad)
			Expect(serving()).To(Equal(good.leaf))
			Expect(reloader.Ready(nil)).To(Succeed())
			Expect(logged).To(gbytes.Say(cause))
			Expect(logged).NotTo(gbytes.Say(cause))
		},
		Entry("is empty", "the certificate or its key is empty", func() *issued { return &issued{} }),
		Entry("is cut short", "are no valid pair", func() *issued {
			pair := issue(nil)
			return &issued{certPEM: pair.certPEM[:100], keyPEM: pair.keyPEM}
		}),
		Entry("has another's key", "private key does not match public key", func() *issued {
			return &issued{certPEM: issue(nil).certPEM, keyPEM: issue(nil).keyPEM}
		}),
		Entry("has expired", "expired at 2026-03-02T11:00:00Z", func() *issued {
			return issue(nil, func(c *x509.Certificate) { c.NotAfter = noon.Add(-time.Hour) })
		}),
		Entry("is from the future", "not valid until 2026-03-02T13:00:00Z", func() *issued {
			return issue(nil, func(c *x509.Certificate) { c.NotBefore = noon.Add(time.Hour) })
		}),
		Entry("is for clients", "is not for servers", func() *issued {
			return issue(nil, func(c *x509.Certificate) { c.ExtKeyUsage = []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth} })
		}),
	)
})

var _ = It("CheckTrust follows the chain, and tells a missing CA from a foreign one and a wrong name", func() {
	root := issue(nil, asCA)
	intermediate := issue(root, asCA)
	leaf := issue(intermediate)
	pair, problem := certs.Parse(slices.Concat(leaf.certPEM, intermediate.certPEM), leaf.keyPEM, noon)
	Expect(problem).To(BeNil())

	Expect(certs.CheckTrust(pair, root.certPEM, host, noon)).To(BeNil())
	Expect(certs.CheckTrust(pair, nil, host, noon)).To(HaveField("Cause", "the caBundle holds no certificate"))
	Expect(certs.CheckTrust(pair, issue(nil, asCA).certPEM, host, noon)).To(HaveField("Cause", ContainSubstring("signed by unknown authority")))
	Expect(certs.CheckTrust(pair, root.certPEM, "other.svc", noon)).To(HaveField("Cause", `the certificate is not for "other.svc"`))
})
