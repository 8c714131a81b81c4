package kinds_test

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/nodegate/nodegate/internal/karpenter"
	"github.com/nodegate/nodegate/internal/kinds"
	"github.com/nodegate/nodegate/test/controlplane"
)

func TestKinds(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	log.SetLogger(GinkgoLogr)
	RunSpecs(t, "Kinds")
}

var _ = It("follows a kind whose CRD comes, goes and comes again", func(ctx context.Context) {
	cp, err := controlplane.Start(controlplane.Options{})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(cp.Stop)
	mgr, err := manager.New(cp.Config, manager.Options{Scheme: cp.Scheme, Metrics: metricsserver.Options{BindAddress: "0"}})
	Expect(err).NotTo(HaveOccurred())
	cache, err := kinds.New(mgr)
	Expect(err).NotTo(HaveOccurred())
	Expect(cache.Index(&karpenter.EC2NodeClass{}, "team", func(o client.Object) []string {
		return []string{o.GetLabels()["team"]}
	})).To(Succeed())

	ofTeam := func() ([]karpenter.EC2NodeClass, error) {
		var list karpenter.EC2NodeClassList
		err := cache.List(ctx, &list, client.MatchingFields{"team": "web"})
		return list.Items, err
	}
	failure := func() error {
		_, err := ofTeam()
		return err
	}
	Expect(failure()).To(MatchError(kinds.ErrNotSynced))

	stopped := make(chan error, 1)
	go func() { stopped <- mgr.Start(ctx) }()

	for _, name := range []string{"first", "second"} {
		Eventually(failure).Should(MatchError(kinds.ErrNotInstalled))
		Eventually(func() error { return cp.Install(controlplane.Karpenter) }).Should(Succeed())
		class := &unstructured.Unstructured{}
		class.SetGroupVersionKind(karpenter.AWSGroupVersion.WithKind("EC2NodeClass"))
		class.SetName(name)
		class.SetLabels(map[string]string{"team": "web"})
		Eventually(func() error { return cp.Client.Create(ctx, class) }).Should(Succeed())
		Eventually(ofTeam).Should(ConsistOf(HaveField("Name", name)))

		Expect(cp.Uninstall(controlplane.Karpenter)).To(Succeed())
		// An install would update a CRD that is still going, and then wait for it in vain.
		Eventually(func() ([]byte, error) { return cp.Kubectl("get", "crd", "-o", "name").Output() }).ShouldNot(ContainSubstring("karpenter"))
	}
	Expect(stopped).NotTo(Receive())
})
