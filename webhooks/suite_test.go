package webhooks

import (
	"context"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/test/controlplane"
)

func TestWebhooks(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	RunSpecs(t, "Webhooks")
}

var (
	cp      *controlplane.ControlPlane
	binary  string
	manager *controlplane.Process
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

// The manager gets no credentials: admission must work without them.
func startManager(ctx context.Context) {
	GinkgoHelper()
	var err error
	manager, err = cp.StartManager(ctx, controlplane.ManagerOptions{
		Binary: binary, Log: GinkgoWriter, AWSEnv: []string{"AWS_ENDPOINT_URL=http://127.0.0.1:1"},
	})
	Expect(err).NotTo(HaveOccurred())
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
	return Satisfy(func(o outcome) bool {
		for _, word := range words {
			if !strings.Contains(o.Output, word) {
				return false
			}
		}
		return o.Succeeded == succeeded
	})
}
