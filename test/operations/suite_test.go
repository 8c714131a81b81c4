// Package operations tests what an operator sees of the built binary: metrics, alerts, the dashboard and doctor.
package operations

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/test/awssim"
	"github.com/nodegate/nodegate/test/controlplane"
)

func TestOperations(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(2 * time.Minute)
	SetDefaultEventuallyPollingInterval(200 * time.Millisecond)
	log.SetLogger(GinkgoLogr)
	RunSpecs(t, "Operations")
}

const clusterName = "prod"

var (
	cp                     *controlplane.ControlPlane
	aws                    *awssim.Server
	binary, metricsAddress string
	workingClass           *v1alpha1.LaunchClass
)

var _ = BeforeSuite(func(ctx context.Context) {
	var err error
	aws, err = awssim.Start(awssim.Options{})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(aws.Close)
	workingClass = controlplane.WorkingClass(aws, aws.SeedAccount(clusterName, "1.34"))

	cp, err = controlplane.Start(controlplane.Options{CRDs: []controlplane.CRDSource{controlplane.Karpenter}, Webhooks: true})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(cp.Stop)
	binary, err = cp.Build()
	Expect(err).NotTo(HaveOccurred())
	metricsAddress, err = controlplane.FreeAddress()
	Expect(err).NotTo(HaveOccurred())
	manager, err := cp.StartManager(ctx, controlplane.ManagerOptions{Binary: binary, Log: GinkgoWriter, AWSEnv: aws.Env(), Args: []string{
		"--metrics-bind-address=" + metricsAddress, "--cluster-name=" + clusterName, "--auto-scaling-interval=1s",
		"--leader-elect", "--leader-election-namespace=" + controlplane.Namespace,
		"--webhook-certificate=" + controlplane.Namespace + "/nodegate-serving-cert",
	}})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(manager.Stop)

	secret, folder := servingSecret(), cp.Env.WebhookInstallOptions.LocalServingCertDir
	secret.Data = map[string][]byte{"tls.crt": read(filepath.Join(folder, "tls.crt")), "tls.key": read(filepath.Join(folder, "tls.key"))}
	Expect(cp.Client.Create(ctx, secret)).To(Succeed())
	kubectl("apply", "-f", controlplane.Path("config", "prometheus", "scraper.yaml"))
})

func servingSecret() *corev1.Secret {
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: controlplane.Namespace, Name: "nodegate-serving-cert"}}
}

func read(path string) []byte {
	GinkgoHelper()
	content, err := os.ReadFile(path)
	Expect(err).NotTo(HaveOccurred())
	return content
}

func kubectl(args ...string) string {
	GinkgoHelper()
	cmd := cp.Kubectl(args...)
	cmd.Stderr = GinkgoWriter
	out, err := cmd.Output()
	Expect(err).NotTo(HaveOccurred(), "kubectl %s", args)
	return string(out)
}

func tokenOf(account string) string {
	GinkgoHelper()
	return strings.TrimSpace(kubectl("-n", controlplane.Namespace, "create", "token", account))
}
