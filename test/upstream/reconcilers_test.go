package upstream

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	runtimev1 "sigs.k8s.io/cluster-api/api/runtime/v1beta2"
	"sigs.k8s.io/cluster-api/controllers/clustercache"
	"sigs.k8s.io/cluster-api/core/reconcilers/clusterclass"
	"sigs.k8s.io/cluster-api/core/reconcilers/machinedeployment"
	"sigs.k8s.io/cluster-api/core/reconcilers/machineset"
	topologycluster "sigs.k8s.io/cluster-api/core/reconcilers/topology/cluster"
	"sigs.k8s.io/cluster-api/feature"
	"sigs.k8s.io/cluster-api/util/index"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/nodegate/nodegate/internal/scheme"
	"github.com/nodegate/nodegate/test/controlplane"
)

func TestClusterAPI(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(2 * time.Minute)
	SetDefaultEventuallyPollingInterval(200 * time.Millisecond)
	RunSpecs(t, "Beside Cluster API's reconcilers")
}

// beside is a control plane with nodegate and Cluster API's own reconcilers.
type beside struct {
	*controlplane.ControlPlane
	binary string
	// seen is the reconcilers' own cache.
	seen client.Reader
}

var noAWS = []string{"AWS_ENDPOINT_URL=http://127.0.0.1:1", "AWS_ACCESS_KEY_ID=dummy", "AWS_SECRET_ACCESS_KEY=dummy"}

func startBeside(ctx context.Context) beside {
	log.SetLogger(GinkgoLogr)
	cp, err := controlplane.Start(controlplane.Options{CRDs: []controlplane.CRDSource{controlplane.ClusterAPI, controlplane.Providers}, Webhooks: true})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(cp.Stop)
	binary, err := cp.Build()
	Expect(err).NotTo(HaveOccurred())
	nodegate, err := cp.StartManager(ctx, controlplane.ManagerOptions{Binary: binary, Args: []string{"--audit-grace=2s"}, AWSEnv: noAWS, Log: GinkgoWriter})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(nodegate.Stop)
	return beside{cp, binary, startReconcilers(cp)}
}

// No provider runs, so Machines are made and never become ready.
func startReconcilers(cp *controlplane.ControlPlane) client.Reader {
	Expect(feature.MutableGates.Set("ClusterTopology=true,ReconcilerRateLimiting=false")).To(Succeed())
	kinds := scheme.New()
	Expect(runtimev1.AddToScheme(kinds)).To(Succeed())
	mgr, err := manager.New(cp.Config, manager.Options{Scheme: kinds, Metrics: metricsserver.Options{BindAddress: "0"}})
	Expect(err).NotTo(HaveOccurred())

	ctx, stop := context.WithCancel(context.Background())
	c, live, workloads := mgr.GetClient(), mgr.GetAPIReader(), clustercache.NewFakeEmptyClusterCache()
	Expect(errors.Join(
		index.AddDefaultIndexes(ctx, mgr),
		(&clusterclass.Reconciler{Client: c}).SetupWithManager(ctx, mgr, controller.Options{}),
		(&topologycluster.Reconciler{Client: c, APIReader: live, ClusterCache: workloads}).SetupWithManager(ctx, mgr, controller.Options{}),
		(&machinedeployment.Reconciler{Client: c, APIReader: live}).SetupWithManager(ctx, mgr, controller.Options{}),
		(&machineset.Reconciler{Client: c, APIReader: live, ClusterCache: workloads}).SetupWithManager(ctx, mgr, controller.Options{}),
	)).To(Succeed())
	ended := make(chan error)
	go func() { ended <- mgr.Start(ctx) }()
	DeferCleanup(func() error {
		stop()
		return <-ended
	})
	return c
}

func run(cmd *exec.Cmd, stdin string) (string, error) {
	cmd.Stdin = strings.NewReader(stdin)
	output, err := cmd.CombinedOutput()
	GinkgoWriter.Println(cmd, string(output))
	return string(output), err
}

func (b beside) kubectl(stdin string, args ...string) (string, error) {
	return run(b.Kubectl(args...), stdin)
}

func (b beside) plan(manifests string) (string, error) {
	cmd := exec.Command(b.binary, "plan", "--kubeconfig", b.Kubeconfig, "-f", "-", "-o", "json")
	cmd.Env = controlplane.EnvWithAWS(noAWS)
	return run(cmd, manifests)
}

func shopManifests() string {
	manifests, err := os.ReadFile("testdata/shop.yaml")
	Expect(err).NotTo(HaveOccurred())
	return string(manifests)
}

func (b beside) deployments(ctx context.Context) []clusterv1.MachineDeployment {
	var list clusterv1.MachineDeploymentList
	Expect(b.Client.List(ctx, &list)).To(Succeed())
	return list.Items
}
