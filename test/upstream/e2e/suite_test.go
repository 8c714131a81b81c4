//go:build e2e

// Package e2e runs the built binary as the shipped manifests describe it, against a real API server
// and cert-manager's real controllers. The kubelet, the Service's routing and AWS are stand-ins.
package e2e

import (
	"context"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/test/controlplane"
)

func TestEndToEnd(t *testing.T) {
	RegisterFailHandler(Fail)
	// After the API server's restart, an informer can back off for a minute, twice.
	SetDefaultEventuallyTimeout(4 * time.Minute)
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
	Eventually(func() error { return createCopy(controlplane.Unlaunchable(working)) }).Should(MatchError(ContainSubstring(badRule)))
	Eventually(func() error { return createCopy(working, client.DryRunAll) }).Should(Succeed())
	veteran = readyClass()

	By("installing Karpenter's CRDs, which the replicas started without")
	Expect(cluster.Install(controlplane.Karpenter)).To(Succeed())
	reportedNodeClass("early")
})

// Every test runs under load, lets no bad object in, and crashes no replica.
var _ = BeforeEach(func() {
	replicas.fill()
	samples := []sample{launchClasses()}
	if !slices.Contains(CurrentSpecReport().Labels(), removesKarpenter) {
		samples = append(samples, nodeClasses())
	}
	traffic = startLoad(samples)
	traffic.flows()
})

var _ = AfterEach(func() {
	defer traffic.stop()
	traffic.flows()
	result := traffic.stop()
	AddReportEntry("requests", result.String())
	Expect(result.admitted).To(BeZero(), "bad objects were admitted")
	for _, s := range traffic.samples {
		Expect(cluster.Client.List(ctx, s.list)).To(Succeed())
		Expect(s.list).NotTo(HaveField("Items", ContainElement(HaveField("Spec.Tags", Not(BeEmpty())))), "a bad object was stored")
	}
	for _, p := range replicas.pods {
		Expect(p.Exited).NotTo(BeClosed(), "a replica crashed")
	}
})
