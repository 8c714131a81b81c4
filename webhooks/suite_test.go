package webhooks

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gcustom"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/nodegate/nodegate/test/controlplane"
)

func TestWebhooks(t *testing.T) {
	RegisterFailHandler(Fail)
	log.SetLogger(GinkgoLogr)
	SetDefaultEventuallyTimeout(time.Minute)
	SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	RunSpecs(t, "Webhooks")
}

var (
	cp      *controlplane.ControlPlane
	binary  string
	manager *controlplane.Process

	noCredentials = []string{"AWS_ENDPOINT_URL=http://127.0.0.1:1"}
)

var _ = BeforeSuite(func(ctx context.Context) {
	var err error
	cp, err = controlplane.Start(controlplane.Options{
		CRDs:     []controlplane.CRDSource{controlplane.Karpenter, controlplane.ClusterAPI},
		Webhooks: true,
	})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(cp.Stop)
	binary, err = cp.Build()
	Expect(err).NotTo(HaveOccurred())
	startManager(ctx)
	DeferCleanup(func() error { return manager.Stop() })
})

const dryRun = "--dry-run=server"

// The manager gets no credentials: admission must work without them.
func startManager(ctx context.Context) {
	GinkgoHelper()
	var err error
	manager, err = cp.StartManager(ctx, controlplane.ManagerOptions{
		Binary: binary, Log: GinkgoWriter, AWSEnv: noCredentials,
	})
	Expect(err).NotTo(HaveOccurred())

	// A manager is ready before it has counted the NodeClaims, and until then warns of every edit.
	Expect(apply(nodeClass{name: "probe"}.String())).To(beAdmitted())
	Eventually(patch).WithArguments("ec2nodeclass/probe", `{"spec":{"role":"other"}}`, dryRun).Should(beAdmittedSilently())
}

// outcome is what a person at the terminal sees of one kubectl command.
type outcome struct {
	Succeeded bool
	Output    string
}

func kubectl(stdin string, args ...string) outcome {
	cmd := cp.Kubectl(args...)
	cmd.Stdin = strings.NewReader(stdin)
	output, err := cmd.CombinedOutput()
	return outcome{Succeeded: err == nil, Output: string(output)}
}

func apply(manifest string, flags ...string) outcome {
	return kubectl(manifest, append([]string{"apply", "-f", "-"}, flags...)...)
}

func patch(object, mergePatch string, flags ...string) outcome {
	return kubectl("", append([]string{"patch", object, "--type=merge", "-p", mergePatch}, flags...)...)
}

func beAdmitted(words ...string) OmegaMatcher { return end(true, words) }

func beRefused(words ...string) OmegaMatcher { return end(false, words) }

func beAdmittedSilently() OmegaMatcher {
	return And(beAdmitted(), HaveField("Output", Not(ContainSubstring("Warning"))))
}

func end(succeeded bool, words []string) OmegaMatcher {
	return gcustom.MakeMatcher(func(o outcome) (bool, error) {
		return o.Succeeded == succeeded && !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(o.Output, word) }), nil
	}).WithTemplate("Expected:\n{{.FormattedActual}}\n{{.To}} {{.Data}}", fmt.Sprintf("have Succeeded: %t, and the words %q", succeeded, words))
}
