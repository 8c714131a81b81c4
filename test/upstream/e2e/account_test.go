//go:build e2e

package e2e

import (
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/karpenter"
	"github.com/nodegate/nodegate/test/awssim"
	"github.com/nodegate/nodegate/test/controlplane"
)

const clusterName = "e2e"

// account is the simulator behind a relay, so that it can be unreachable and keep its contents.
type account struct {
	*awssim.Server
	address string
	relay   *http.Server
}

func startAccount() *account {
	a := &account{Server: must(awssim.Start(awssim.Options{})), address: must(controlplane.FreeAddress())}
	DeferCleanup(a.Close)
	working = controlplane.WorkingClass(a.Server, a.SeedAccount(clusterName, must(cluster.KubernetesVersion()).String()))
	a.connect()
	DeferCleanup(a.disconnect)
	return a
}

func (a *account) connect() {
	relay := httputil.NewSingleHostReverseProxy(must(url.Parse(a.URL())))
	relay.ErrorLog = log.New(io.Discard, "", 0)
	a.relay = serve(must(net.Listen("tcp", a.address)), relay)
}

func (a *account) disconnect() { Expect(a.relay.Close()).To(Succeed()) }

func stored[T client.Object](object T) func() (T, error) {
	return func() (T, error) {
		now := object.DeepCopyObject().(T)
		return now, cluster.Client.Get(ctx, client.ObjectKeyFromObject(object), now)
	}
}

func have(condition string, status metav1.ConditionStatus) types.GomegaMatcher {
	return HaveField("Status.Conditions", ContainElement(And(HaveField("Type", condition), HaveField("Status", status))))
}

func beReady() types.GomegaMatcher { return have(v1alpha1.ConditionReady, metav1.ConditionTrue) }

func newClass() *v1alpha1.LaunchClass {
	GinkgoHelper()
	class := working.DeepCopy()
	Expect(cluster.Client.Create(ctx, class)).To(Succeed())
	return class
}

// readyClass shows that the controllers work, by having them resolve a new class.
func readyClass() *v1alpha1.LaunchClass {
	GinkgoHelper()
	class := newClass()
	Eventually(stored(class)).Should(beReady())
	return must(stored(class)())
}

func asNodeClass(class *v1alpha1.LaunchClass) *karpenter.EC2NodeClass {
	class = class.DeepCopy()
	return &karpenter.EC2NodeClass{ObjectMeta: class.ObjectMeta, Spec: class.Spec.NodeClassSpec}
}

// reportedNodeClass creates an EC2NodeClass, and returns its report once that is ready.
func reportedNodeClass(name string) *v1alpha1.NodeClassReport {
	GinkgoHelper()
	class, report := asNodeClass(working), &v1alpha1.NodeClassReport{ObjectMeta: metav1.ObjectMeta{Name: name}}
	class.Name = name
	Expect(cluster.Client.Create(ctx, class)).To(Succeed())
	Eventually(stored(report)).Should(beReady())
	return report
}
