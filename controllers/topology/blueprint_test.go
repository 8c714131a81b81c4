package topology_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/cluster-api/util/test/builder"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/test/capi"
)

func foreignProvider() ([]*apiextensionsv1.CustomResourceDefinition, error) {
	crd := builder.GenericInfrastructureClusterTemplateCRD.DeepCopy()
	crd.Spec.Group = "example.com"
	crd.Name = crd.Spec.Names.Plural + ".example.com"
	return []*apiextensionsv1.CustomResourceDefinition{crd}, nil
}

var _ = Describe("a BlueprintReport", Ordered, func() {
	BeforeAll(func() { startManager() })

	It("names every missing template, and follows them as they come and go", func() {
		objects := capi.Class(namespace)
		Expect(capi.Create(ctx, cp.Client, objects[2:]...)).To(Succeed())
		Eventually(blueprintReport).Should(And(
			hasCondition("BlueprintResolved", "False", "TemplateNotFound", "GenericInfrastructureClusterTemplate/network", "KubeadmControlPlaneTemplate/control-plane"),
			HaveField("Resolved", "5/7"), HaveField("Reason", "TemplateNotFound"),
			HaveField("Templates", ContainElement(v1alpha1.TemplateStatus{
				Field: "spec.controlPlane.templateRef", Role: "ControlPlane", APIVersion: "controlplane.cluster.x-k8s.io/v1beta2",
				Kind: "KubeadmControlPlaneTemplate", Name: "control-plane", Reason: "TemplateNotFound",
			})),
		))

		Expect(capi.Create(ctx, cp.Client, objects[:2]...)).To(Succeed())
		Eventually(blueprintReport).Should(And(hasCondition("Ready", "True", "Ready"), HaveField("Groups", ContainElement(v1alpha1.BlueprintGroup{
			Kind: "MachineDeployment", WorkerClass: "general", Labels: []string{"class", "from"}, Annotations: []string{"class", "from"},
			HealthCheck: &v1alpha1.HealthCheck{NodeStartupTimeoutSeconds: new(int32(600))},
		}))))
		Eventually(events).Should(ContainElements("ClusterClass Warning TemplateNotFound", "ClusterClass Normal BlueprintResolved"))

		Expect(cp.Client.Delete(ctx, objects[3])).To(Succeed())
		Eventually(blueprintReport).Should(HaveField("Resolved", "5/7"))
		Expect(kubectl("get", "blueprintreports")).To(MatchRegexp(`standard +False +5/7 +0 +TemplateNotFound`))

		Expect(cp.Client.Delete(ctx, objects[5])).To(Succeed())
		Eventually(func() error { _, err := blueprintReport(); return err }).Should(Satisfy(apierrors.IsNotFound))
	})

	It("lists a Cluster of another namespace, which gets its own report", func() {
		classes, team := namespace, newNamespace()
		shop := capi.Cluster{Namespace: team, Name: "shop", ClassNamespace: classes, Workers: 1}.Objects()
		Expect(capi.Create(ctx, cp.Client, append(capi.Class(classes), shop...)...)).To(Succeed())
		Eventually(blueprintReport).Should(HaveField("Clusters", []string{team + "/shop"}))

		namespace = team
		Eventually(topologyReport).Should(And(hasCondition("Ready", "True", "Ready"), HaveField("Class", classes+"/standard")))

		namespace = classes
		Expect(cp.Client.Delete(ctx, shop[0])).To(Succeed())
		Eventually(blueprintReport).Should(HaveField("Clusters", BeEmpty()))
	})

	It("tells an unknown kind from a forbidden one, and recovers from both", func() {
		objects := capi.Class(namespace)
		objects[0].SetAPIVersion("example.com/v1beta2")
		Expect(capi.Create(ctx, cp.Client, objects[1:]...)).To(Succeed())
		patch("clusterclass/standard", "spec: {infrastructure: {templateRef: {apiVersion: example.com/v1beta2}}}")
		Eventually(blueprintReport).Should(hasCondition("BlueprintResolved", "False", "UnknownKind", `"example.com/v1beta2"`))

		Expect(cp.Install(foreignProvider)).To(Succeed())
		Eventually(blueprintReport).Should(hasCondition("BlueprintResolved", "Unknown", "Forbidden", "get, list and watch"))

		Expect(capi.Create(ctx, cp.Client, objects[0])).To(Succeed())
		kubectl("create", "clusterrole", "foreign", "--verb=get,list,watch", "--resource=*.example.com")
		kubectl("create", "clusterrolebinding", "foreign", "--clusterrole=foreign", "--serviceaccount="+managerAccount)
		Eventually(blueprintReport).Should(hasCondition("Ready", "True", "Ready"))
	})

	It("carries the findings on a class that got past admission", func() {
		Expect(capi.Create(ctx, cp.Client, capi.Class(namespace)...)).To(Succeed())
		patch("clusterclass/standard", "spec: {controlPlane: {metadata: {annotations: {cluster.x-k8s.io/cloned-from-name: a}}}}")
		Eventually(blueprintReport).Should(And(hasCondition("ValidationSucceeded", "False", "InvalidSpec"),
			HaveField("Findings", ConsistOf(HaveField("Rule", "topology.reserved-annotation")))))
	})
})

const managerAccount = "nodegate-system:nodegate-controller-manager"
