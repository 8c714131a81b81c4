package topology_test

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/yaml"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/test/awssim"
	"github.com/nodegate/nodegate/test/capi"
	"github.com/nodegate/nodegate/test/controlplane"
)

// The suite runs the built manager with the shipped RBAC, and so covers the blueprint controller too.
func TestReports(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(90 * time.Second)
	SetDefaultEventuallyPollingInterval(50 * time.Millisecond)
	RunSpecs(t, "Blueprint and topology reports")
}

var (
	ctx       = context.Background()
	cp        *controlplane.ControlPlane
	aws       *awssim.Server
	binary    string
	namespace string
)

var _ = BeforeSuite(func() {
	log.SetLogger(GinkgoLogr)
	var err error
	cp, err = controlplane.Start(controlplane.Options{CRDs: []controlplane.CRDSource{controlplane.ClusterAPI, controlplane.Providers}})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(cp.Stop)
	aws, err = awssim.Start(awssim.Options{})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(aws.Close)
	binary, err = cp.Build()
	Expect(err).NotTo(HaveOccurred())
})

var _ = BeforeEach(func() { namespace = newNamespace() })

func newNamespace() string {
	created := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "team-"}}
	Expect(cp.Client.Create(ctx, created)).To(Succeed())
	return created.Name
}

func startManager(flags ...string) *controlplane.Process {
	GinkgoHelper()
	manager, err := cp.StartManager(ctx, controlplane.ManagerOptions{
		Binary: binary, Args: append([]string{"--audit-grace=200ms"}, flags...), AWSEnv: aws.Env(), Log: GinkgoWriter,
	})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(manager.Stop)
	return manager
}

func createShop() {
	GinkgoHelper()
	shop := capi.Cluster{Namespace: namespace, Name: "shop", Workers: 2, Pool: true}
	Expect(capi.Create(ctx, cp.Client, append(capi.Class(namespace), shop.Objects()...)...)).To(Succeed())
	// Each kind has a cache of its own, so the report can be Ready before it has seen every Machine.
	Eventually(topologyReport).Should(And(hasCondition("Ready", "True", "Ready"), HaveField("UpToDate", "5/5")))
}

func kubectl(args ...string) string {
	GinkgoHelper()
	output, err := cp.Kubectl(append(args, "--namespace="+namespace)...).CombinedOutput()
	Expect(err).NotTo(HaveOccurred(), string(output))
	return string(output)
}

func patch(object, change string, flags ...string) {
	GinkgoHelper()
	body, err := yaml.YAMLToJSON([]byte(change))
	Expect(err).NotTo(HaveOccurred())
	kubectl(append([]string{"patch", object, "--type=merge", "--patch=" + string(body)}, flags...)...)
}

func topologyReport() (v1alpha1.TopologyReportStatus, error) {
	report := &v1alpha1.TopologyReport{}
	err := cp.Client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: "shop"}, report)
	return report.Status, err
}

func blueprintReport() (v1alpha1.BlueprintReportStatus, error) {
	report := &v1alpha1.BlueprintReport{}
	err := cp.Client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: "standard"}, report)
	return report.Status, err
}

func hasCondition(conditionType string, status metav1.ConditionStatus, reason string, message ...string) types.GomegaMatcher {
	matchers := []types.GomegaMatcher{HaveField("Type", conditionType), HaveField("Status", status), HaveField("Reason", reason)}
	for _, text := range message {
		matchers = append(matchers, HaveField("Message", ContainSubstring(text)))
	}
	return HaveField("Conditions", ContainElement(And(matchers...)))
}

func events() (lines []string, err error) {
	var list corev1.EventList
	err = cp.Client.List(ctx, &list, client.InNamespace(namespace))
	for _, e := range list.Items {
		lines = append(lines, e.InvolvedObject.Kind+" "+e.Type+" "+e.Reason)
	}
	return lines, err
}
