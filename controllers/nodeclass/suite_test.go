package nodeclass_test

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/controllers/nodeclass"
	"github.com/nodegate/nodegate/internal/cloud"
	"github.com/nodegate/nodegate/internal/fleet"
	"github.com/nodegate/nodegate/internal/karpenter"
	"github.com/nodegate/nodegate/internal/kinds"
	"github.com/nodegate/nodegate/internal/policies"
	"github.com/nodegate/nodegate/test/awssim"
	"github.com/nodegate/nodegate/test/controlplane"
)

const clusterName = "prod"

var (
	ctx   = context.Background()
	epoch = time.Date(2026, time.March, 2, 12, 0, 0, 0, time.UTC)
	// Without CEL, the CRD stores the restricted tags that V6 needs.
	karpenterCRDs = controlplane.WithoutCEL(controlplane.Karpenter)

	cluster *controlplane.ControlPlane

	// Each spec has its own of these.
	aws          *awssim.Server
	account      awssim.Account
	clock        *steppedClock
	logs         *gbytes.Buffer
	kubernetes   atomic.Pointer[version.Version]
	registry     *prometheus.Registry
	nodes        *fleet.Fleet
	statusWrites atomic.Int32
	// poolsRefused makes the manager's requests for NodePools fail.
	poolsRefused atomic.Bool
)

func TestNodeClassControllers(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	SetDefaultEventuallyPollingInterval(20 * time.Millisecond)
	RunSpecs(t, "Node class controllers")
}

var _ = BeforeSuite(func() {
	log.SetLogger(zap.New(zap.WriteTo(GinkgoWriter)))
	var err error
	cluster, err = controlplane.Start(controlplane.Options{CRDs: []controlplane.CRDSource{karpenterCRDs}})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(cluster.Stop)
})

var _ = BeforeEach(func() {
	clock, logs = &steppedClock{now: epoch}, gbytes.NewBuffer()
	kubernetes.Store(version.MajorMinor(1, 32))
	statusWrites.Store(0)
	poolsRefused.Store(false)

	var err error
	aws, err = awssim.Start(awssim.Options{Now: clock.Now})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(aws.Close)
	aws.Setenv(GinkgoT().Setenv)
	account = aws.SeedAccount(clusterName, "1.32")

	DeferCleanup(func() {
		deleteAll(&v1alpha1.LaunchClass{}, &v1alpha1.LaunchClassList{})
		deleteAll(&karpenter.EC2NodeClass{}, &karpenter.EC2NodeClassList{})
		deleteAll(&v1alpha1.NodePolicy{}, &v1alpha1.NodePolicyList{})
		deleteAll(&karpenter.NodePool{}, &karpenter.NodePoolList{})
		deleteAll(&karpenter.NodeClaim{}, &karpenter.NodeClaimList{})
		deleteAll(&v1alpha1.NodeClassReport{}, &v1alpha1.NodeClassReportList{})
	})
})

// startManager runs the controllers, with empty caches, until the spec ends or stop is called.
func startManager(tweaks ...func(*nodeclass.Options)) (stop func()) {
	GinkgoHelper()
	restConfig := rest.CopyConfig(cluster.Config)
	restConfig.Wrap(func(next http.RoundTripper) http.RoundTripper { return interceptor{next} })
	mgr, err := manager.New(restConfig, manager.Options{
		Scheme:     cluster.Scheme,
		NewCache:   kinds.NewManagerCache,
		Logger:     zap.New(zap.WriteTo(logs)),
		Metrics:    metricsserver.Options{BindAddress: "0"},
		Controller: config.Controller{SkipNameValidation: new(true)},
	})
	Expect(err).NotTo(HaveOccurred())
	optional, err := kinds.New(mgr)
	Expect(err).NotTo(HaveOccurred())
	nodes, err = fleet.New(optional)
	Expect(err).NotTo(HaveOccurred())
	compiled, err := policies.New(optional)
	Expect(err).NotTo(HaveOccurred())
	registry = prometheus.NewPedanticRegistry()
	opts := nodeclass.Options{
		Kinds: optional, Cloud: cloud.New(cloud.Options{Clock: clock, LaunchRate: 1000}), Clock: clock, Fleet: nodes, Metrics: registry,
		KubernetesVersion: kubernetes.Load, ClusterName: clusterName, Policies: compiled,
	}
	for _, tweak := range tweaks {
		tweak(&opts)
	}
	Expect(nodeclass.Setup(mgr, opts)).To(Succeed())

	running, cancel := context.WithCancel(ctx)
	stopped := make(chan struct{})
	go func() {
		defer GinkgoRecover()
		defer close(stopped)
		Expect(mgr.Start(running)).To(Succeed())
	}()
	stop = func() {
		cancel()
		Eventually(stopped).Should(BeClosed())
	}
	DeferCleanup(stop)
	Expect(mgr.GetCache().WaitForCacheSync(running)).To(BeTrue())
	return stop
}

type interceptor struct{ next http.RoundTripper }

func (c interceptor) RoundTrip(request *http.Request) (*http.Response, error) {
	if poolsRefused.Load() && strings.HasSuffix(request.URL.Path, "/nodepools") {
		return &http.Response{StatusCode: http.StatusForbidden, Body: http.NoBody, Request: request}, nil
	}
	if request.Method != http.MethodGet && strings.HasSuffix(request.URL.Path, "/status") {
		statusWrites.Add(1)
	}
	return c.next.RoundTrip(request)
}

// reconcileErrors returns the log lines of the reconciles that returned an error.
func reconcileErrors() (lines []string) {
	for line := range strings.Lines(string(logs.Contents())) {
		if strings.Contains(line, `"msg":"Reconciler error"`) {
			lines = append(lines, line)
		}
	}
	return lines
}
