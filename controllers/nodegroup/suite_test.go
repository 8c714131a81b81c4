package nodegroup_test

import (
	"context"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/karpenter"
	"github.com/nodegate/nodegate/test/awssim"
	"github.com/nodegate/nodegate/test/controlplane"
)

const (
	clusterName = "prod"
	namespace   = "default"
)

var (
	ctx = context.Background()

	cp             *controlplane.ControlPlane
	aws            *awssim.Server
	binary         string
	manager        *controlplane.Process
	metricsAddress string
)

func TestNodeGroups(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	SetDefaultEventuallyPollingInterval(50 * time.Millisecond)
	RunSpecs(t, "Node group controllers")
}

// The real binary runs with the shipped RBAC and webhooks.
var _ = BeforeSuite(func() {
	aws = must(awssim.Start(awssim.Options{}))
	DeferCleanup(aws.Close)
	aws.SeedAccount(clusterName, "1.34")
	cp = must(controlplane.Start(controlplane.Options{
		CRDs: []controlplane.CRDSource{controlplane.Karpenter, controlplane.ClusterAPI}, Webhooks: true,
	}))
	DeferCleanup(cp.Stop)
	binary = must(cp.Build())
	startManager()
	DeferCleanup(func() error { return manager.Stop() })
})

// The monitors of the last spec go a round after their groups, and until then would count in totals and reconciles.
var _ = BeforeEach(func() {
	Eventually(func() ([]v1alpha1.NodeGroupMonitor, error) {
		var monitors v1alpha1.NodeGroupMonitorList
		err := cp.Client.List(ctx, &monitors)
		return monitors.Items, err
	}).Should(BeEmpty())
})

var _ = AfterEach(func() {
	aws.ClearFaults()
	for _, kind := range []client.Object{
		&karpenter.NodePool{}, &karpenter.NodeClaim{}, &karpenter.EC2NodeClass{}, &v1alpha1.LaunchClass{}, &corev1.Node{},
		&clusterv1.MachineDeployment{}, &clusterv1.MachinePool{}, &clusterv1.Machine{},
	} {
		Expect(cp.Client.DeleteAllOf(ctx, kind, client.InNamespace(namespace))).To(Succeed())
	}
	Expect(cp.Client.DeleteAllOf(ctx, &v1alpha1.NodeGroupMonitor{}, client.MatchingLabelsSelector{Selector: byUsers})).To(Succeed())
})

func startManager() {
	GinkgoHelper()
	metricsAddress = must(controlplane.FreeAddress())
	manager = must(cp.StartManager(ctx, controlplane.ManagerOptions{
		Binary: binary, AWSEnv: aws.Env(), Log: GinkgoWriter,
		Args: []string{"--cluster-name=" + clusterName, "--auto-scaling-interval=1s", "--metrics-secure=false", "--metrics-bind-address=" + metricsAddress},
	}))
}

// restart returns once the new manager has been over every group.
func restart() {
	GinkgoHelper()
	Expect(manager.Stop()).To(Succeed())
	startManager()
	awaitRounds(2)
	Eventually(metric).WithArguments("nodegate_fleet_condition").Should(BeEquivalentTo(2))
}

func awaitRounds(count int) {
	GinkgoHelper()
	Eventually(aws.Calls).WithArguments("DescribeAutoScalingGroups").Should(BeNumerically(">=", aws.Calls("DescribeAutoScalingGroups")+count))
}

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

// metric sums the series of a name that have all the labels.
func metric(name string, labels ...string) (sum float64, err error) {
	text, err := controlplane.Fetch(http.DefaultClient, "http://"+metricsAddress+"/metrics")
	for line := range strings.Lines(text) {
		matches := strings.HasPrefix(line, name+"{")
		for _, label := range labels {
			matches = matches && strings.Contains(line, label)
		}
		if fields := strings.Fields(line); matches {
			sum += must(strconv.ParseFloat(fields[len(fields)-1], 64))
		}
	}
	return sum, err
}

func monitorNamed(name string) func() (*v1alpha1.NodeGroupMonitor, error) {
	return func() (*v1alpha1.NodeGroupMonitor, error) {
		monitor := &v1alpha1.NodeGroupMonitor{}
		return monitor, cp.Client.Get(ctx, client.ObjectKey{Name: name}, monitor)
	}
}

func statusOf(name string) func() (v1alpha1.NodeGroupStatus, error) {
	return func() (v1alpha1.NodeGroupStatus, error) {
		monitor, err := monitorNamed(name)()
		return monitor.Status, err
	}
}

func fleetStatus() (v1alpha1.FleetReportStatus, error) {
	report := &v1alpha1.FleetReport{}
	err := cp.Client.Get(ctx, client.ObjectKey{Name: "cluster"}, report)
	return report.Status, err
}

func eventsOf(name string) func() ([]string, error) {
	return func() (reasons []string, _ error) {
		var events eventsv1.EventList
		err := cp.Client.List(ctx, &events, client.MatchingFields{"regarding.name": name})
		for _, event := range events.Items {
			reasons = append(reasons, event.Type+" "+event.Reason)
		}
		return reasons, err
	}
}

func kubectl(stdin string, args ...string) (string, error) {
	cmd := cp.Kubectl(args...)
	cmd.Stdin = strings.NewReader(stdin)
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func apply(manifest string) {
	GinkgoHelper()
	output, err := kubectl(manifest, "apply", "-f", "-")
	Expect(err).NotTo(HaveOccurred(), output)
}
