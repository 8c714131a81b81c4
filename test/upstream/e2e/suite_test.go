//go:build e2e

// Package e2e runs the built binary as the shipped manifests describe it, against a real API server
// and cert-manager's real controllers. The kubelet, the Service's routing and AWS are stand-ins.
package e2e

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/test/controlplane"
)

func TestEndToEnd(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(2 * time.Minute)
	SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	SetDefaultConsistentlyDuration(3 * time.Second)
	SetDefaultConsistentlyPollingInterval(250 * time.Millisecond)
	RunSpecs(t, "End to end")
}

var (
	ctx      = context.Background()
	cluster  *controlplane.ControlPlane
	aws      *account
	replicas *deployment
	routing  *service
	// working is never stored itself. veteran is a copy that is ready before any test.
	working, veteran *v1alpha1.LaunchClass
	traffic          *load
)

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

var _ = BeforeSuite(func() {
	log.SetLogger(GinkgoLogr)
	routing = startService()
	cluster = must(controlplane.Start(controlplane.Options{
		CRDs: []controlplane.CRDSource{controlplane.CertManager},
		APIServer: func(server *envtest.APIServer) {
			// With a folder of its own, the server keeps its keys across a restart.
			server.CertDir = GinkgoT().TempDir()
			server.Configure().Set("egress-selector-config-file", routing.egressConfig).Set("shutdown-watch-termination-grace-period", "1s")
		},
	}))
	DeferCleanup(cluster.Stop)
	aws = startAccount()
	output, err := cluster.Kubectl("apply", "--server-side", "-k", controlplane.Path("config", "default")).CombinedOutput()
	Expect(err).NotTo(HaveOccurred(), "%s", output)
	replicas = newDeployment()

	By("starting before cert-manager: the replica stays unready, and says why")
	first := replicas.start()
	const cause = `Certificate "nodegate-system/nodegate-serving-cert" has no status; fix: see that cert-manager's controller is running`
	Eventually(func() error { return first.probe("/readyz/certificate") }).Should(MatchError(ContainSubstring(cause)))
	Expect(first.probe("/readyz")).NotTo(Succeed())
	Eventually(first.log).Should(gbytes.Say("has no status"))

	By("starting cert-manager, which issues the certificate and injects the CA")
	startCertManager()
	replicas.fill()
	Eventually(func() error { return cluster.Client.Create(ctx, controlplane.Unlaunchable(working)) }).Should(MatchError(ContainSubstring(badRule)))
	Eventually(func() error { return dryRun(working) }).Should(Succeed())
	veteran = readyClass()
})

// Every test runs under load, lets no bad object in, and crashes no replica.
var _ = BeforeEach(func() {
	replicas.fill()
	traffic = startLoad()
	traffic.flows()
})

var _ = AfterEach(func() {
	defer traffic.stop()
	traffic.flows()
	result := traffic.stop()
	AddReportEntry("requests", result.String())
	Expect(result.admitted).To(BeZero(), "bad objects were admitted")
	var stored v1alpha1.LaunchClassList
	Expect(cluster.Client.List(ctx, &stored)).To(Succeed())
	Expect(stored.Items).To(HaveEach(HaveField("Spec.Tags", BeEmpty())))
	for _, p := range replicas.pods {
		Expect(p.Exited).NotTo(BeClosed(), "a replica crashed")
	}
})
