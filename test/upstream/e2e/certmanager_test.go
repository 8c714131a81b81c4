//go:build e2e

package e2e

import (
	"context"
	"sync"
	"time"

	cmapi "github.com/cert-manager/cert-manager/pkg/apis/certmanager/v1"
	"github.com/cert-manager/cert-manager/pkg/controller"
	"github.com/cert-manager/cert-manager/pkg/controller/cainjector"
	// Each of these registers a controller or an issuer.
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificaterequests/approver"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificaterequests/ca"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificaterequests/selfsigned"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificates/issuing"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificates/keymanager"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificates/readiness"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificates/requestmanager"
	_ "github.com/cert-manager/cert-manager/pkg/controller/certificates/trigger"
	_ "github.com/cert-manager/cert-manager/pkg/controller/issuers"
	_ "github.com/cert-manager/cert-manager/pkg/issuer/ca"
	_ "github.com/cert-manager/cert-manager/pkg/issuer/selfsigned"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/nodegate/nodegate/internal/scheme"
)

func startCertManager() {
	ctx, stop := context.WithCancel(ctx)
	var running sync.WaitGroup
	DeferCleanup(func() {
		stop()
		running.Wait()
	})
	run := func(start func() error) {
		running.Go(func() {
			defer GinkgoRecover()
			Expect(start()).To(Succeed())
		})
	}

	factory := must(controller.NewContextFactory(ctx, controller.ContextOptions{
		Kubeconfig: cluster.Kubeconfig, KubernetesAPIQPS: -1,
		CertificateOptions: controller.CertificateOptions{
			// A request can fail on a stale cache, and by default the next would wait an hour.
			CertificateRequestMinimumBackoffDuration: time.Second, CertificateRequestMaximumBackoffDuration: 5 * time.Second,
		},
	}))
	for _, construct := range controller.Known() {
		c := must(construct(factory))
		run(func() error { return c.Run(1, ctx) })
	}
	shared := must(factory.Build())
	shared.SharedInformerFactory.Start(ctx.Done())
	shared.KubeSharedInformerFactory.Start(ctx.Done())

	kinds, config := scheme.New(), rest.CopyConfig(cluster.Config)
	Expect(cmapi.AddToScheme(kinds)).To(Succeed())
	config.UserAgent = "cert-manager-cainjector"
	injector := must(manager.New(config, manager.Options{Scheme: kinds, Metrics: metricsserver.Options{BindAddress: "0"}}))
	Expect(cainjector.RegisterAllInjectors(ctx, injector, cainjector.SetupOptions{
		EnableCertificatesDataSource: true,
		EnabledReconcilersFor:        map[string]bool{cainjector.MutatingWebhookConfigurationName: true, cainjector.ValidatingWebhookConfigurationName: true},
	})).To(Succeed())
	run(func() error { return injector.Start(ctx) })
}
