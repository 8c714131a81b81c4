//go:build e2e

package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/test/capi"
	"github.com/nodegate/nodegate/test/controlplane"
)

// removesKarpenter labels a test whose load cannot hold EC2NodeClasses.
const removesKarpenter = "removes-karpenter"

// denialOf may be asked again while kubectl has yet to discover the kind, but fails at once if the object gets in.
func denialOf(file string) string {
	GinkgoHelper()
	output, err := cluster.Kubectl("create", "-f", controlplane.Path("test", "demo", "manifests", file)).CombinedOutput()
	Expect(err).To(HaveOccurred(), "%s", output)
	return string(output)
}

func awaitGone(object client.Object) {
	GinkgoHelper()
	Eventually(func() error { _, err := stored(object)(); return err }).Should(Satisfy(apierrors.IsNotFound), object.GetName())
}

func removeCRDs(sources ...controlplane.CRDSource) {
	GinkgoHelper()
	Expect(cluster.Uninstall(sources...)).To(Succeed())
	for _, source := range sources {
		for _, crd := range must(source()) {
			awaitGone(&apiextensionsv1.CustomResourceDefinition{ObjectMeta: metav1.ObjectMeta{Name: crd.Name}})
		}
	}
}

var _ = It("Karpenter's and Cluster API's CRDs are picked up after start, can be removed, and can return", Label(removesKarpenter), func() {
	optional := []controlplane.CRDSource{controlplane.Karpenter, controlplane.ClusterAPI, controlplane.Providers}
	removeCRDs(controlplane.Karpenter)
	DeferCleanup(func() {
		Expect(cluster.Install(controlplane.Karpenter)).To(Succeed())
		Eventually(func() error { return createCopy(asNodeClass(working), client.DryRunAll) }).Should(Succeed())
	})
	for _, name := range []string{"first", "second"} {
		By("installing them for the " + name + " time")
		Expect(cluster.Install(optional...)).To(Succeed())
		Eventually(denialOf).WithArguments("illegal-tag.yaml").Should(ContainSubstring(badRule))
		Eventually(denialOf).WithArguments("bad-topology.yaml").Should(And(ContainSubstring("is invalid"), ContainSubstring("(nodegate ")))

		Expect(capi.Create(ctx, cluster.Client, capi.Class(metav1.NamespaceDefault)...)).To(Succeed())
		Expect(capi.Create(ctx, cluster.Client, capi.Cluster{Namespace: metav1.NamespaceDefault, Name: name, Workers: 1}.Objects()...)).To(Succeed())
		class := reportedNodeClass(name)
		topology := &v1alpha1.TopologyReport{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: name}}
		Eventually(stored(topology)).Should(beReady())

		By("removing them, which takes their reports along")
		removeCRDs(optional...)
		awaitGone(class)
		awaitGone(topology)
		readyClass()
	}
	for _, p := range replicas.pods {
		Expect(p.probe("/readyz")).To(Succeed())
	}
	traffic.expectNoFailure()
})
