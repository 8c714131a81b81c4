//go:build e2e

package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/karpenter"
	"github.com/nodegate/nodegate/test/capi"
	"github.com/nodegate/nodegate/test/controlplane"
)

func denialOf(file string) string {
	output, _ := cluster.Kubectl("create", "-f", controlplane.Path("test", "demo", "manifests", file)).CombinedOutput()
	return string(output)
}

func countCRDs() (int, error) {
	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinitionList"))
	err := cluster.Client.List(ctx, list)
	return len(list.Items), err
}

var _ = It("Karpenter's and Cluster API's CRDs are picked up after start, can be removed, and can return", func() {
	optional := []controlplane.CRDSource{controlplane.Karpenter, controlplane.ClusterAPI, controlplane.Providers}
	without := must(countCRDs())
	for _, name := range []string{"first", "second"} {
		By("installing them for the " + name + " time")
		Expect(cluster.Install(optional...)).To(Succeed())
		Expect(denialOf("illegal-tag.yaml")).To(ContainSubstring(badRule))
		Expect(denialOf("bad-topology.yaml")).To(And(ContainSubstring("is invalid"), ContainSubstring("(nodegate ")))

		named, namespaced := metav1.ObjectMeta{Name: name}, metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: name}
		Expect(cluster.Client.Create(ctx, &karpenter.EC2NodeClass{ObjectMeta: named, Spec: *working.Spec.NodeClassSpec.DeepCopy()})).To(Succeed())
		Expect(capi.Create(ctx, cluster.Client, capi.Class(metav1.NamespaceDefault)...)).To(Succeed())
		Expect(capi.Create(ctx, cluster.Client, capi.Cluster{Namespace: metav1.NamespaceDefault, Name: name, Workers: 1}.Objects()...)).To(Succeed())
		class, topology := stored(&v1alpha1.NodeClassReport{ObjectMeta: named}), stored(&v1alpha1.TopologyReport{ObjectMeta: namespaced})
		Eventually(class).Should(beReady())
		Eventually(topology).Should(beReady())

		By("removing them, which takes their reports along")
		Expect(cluster.Uninstall(optional...)).To(Succeed())
		Eventually(countCRDs).Should(Equal(without))
		Eventually(func() error { _, err := class(); return err }).Should(Satisfy(apierrors.IsNotFound))
		Eventually(func() error { _, err := topology(); return err }).Should(Satisfy(apierrors.IsNotFound))
		readyClass()
	}
	for _, p := range replicas.pods {
		Expect(p.probe("/readyz")).To(Succeed())
	}
	traffic.expectNoFailure()
})
