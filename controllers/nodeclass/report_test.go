package nodeclass_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/internal/karpenter"
)

var _ = Describe("NodeClassReport", func() {
	BeforeEach(putImages)

	It("is owned by its class, follows its edits, and never writes to it", func() {
		startManager()
		class := ec2NodeClass(baseSpec())
		Eventually(statusOf(class)).Should(And(beReady(), HaveField("InstanceProfile", account.InstanceProfile.Name),
			HaveField("Subnets", HaveLen(3)), HaveField("SecurityGroups", ContainElement(HaveField("Name", "prod-node")))))
		Expect(reportOf(class)()).To(HaveField("OwnerReferences", ConsistOf(metav1.OwnerReference{
			APIVersion: "karpenter.k8s.aws/v1", Kind: "EC2NodeClass", Name: class.Name, UID: class.UID, Controller: new(true), BlockOwnerDeletion: new(false),
		})))

		class.Spec.SecurityGroupSelectorTerms = []v1alpha1.SecurityGroupSelectorTerm{{Name: new("prod-node")}}
		Expect(cluster.Client.Update(ctx, class)).To(Succeed(), "a write by nodegate would make this a conflict")
		Eventually(reportOf(class)).Should(And(HaveField("Status.SourceGeneration", int64(2)), HaveField("Status.SecurityGroups", HaveLen(1))))
	})

	It("comes back when deleted, and goes with its class", func() {
		startManager()
		class := ec2NodeClass(baseSpec())
		Eventually(statusOf(class)).Should(beReady())
		Expect(cluster.Client.DeleteAllOf(ctx, &v1alpha1.NodeClassReport{})).To(Succeed())
		Eventually(statusOf(class)).Should(beReady())

		Expect(cluster.Client.Delete(ctx, class)).To(Succeed())
		Eventually(func() error { _, err := reportOf(class)(); return err }).Should(MatchError(apierrors.IsNotFound, "IsNotFound"))
	})

	It("is replaced when its class was made anew while the manager was down", func() {
		stop := startManager()
		first := ec2NodeClass(baseSpec())
		Eventually(statusOf(first)).Should(beReady())
		stop()
		Expect(cluster.Client.Delete(ctx, first)).To(Succeed())
		second := &karpenter.EC2NodeClass{ObjectMeta: metav1.ObjectMeta{Name: first.Name}, Spec: baseSpec()}
		Expect(cluster.Client.Create(ctx, second)).To(Succeed())

		startManager()
		Eventually(reportOf(second)).Should(HaveField("OwnerReferences", ConsistOf(HaveField("UID", second.UID))))
		Eventually(statusOf(second)).Should(beReady())
	})

	It("shows the profile that Karpenter made for a role", func() {
		startManager()
		s := baseSpec()
		s.InstanceProfile, s.Role = nil, new(account.Role.Name)
		class := ec2NodeClass(s)
		Eventually(statusOf(class)).Should(And(beReady(), HaveField("InstanceProfile", "")))
		class.Status.InstanceProfile = "prod_1234"
		Expect(cluster.Client.Status().Update(ctx, class)).To(Succeed())
		Eventually(statusOf(class)).Should(HaveField("InstanceProfile", "prod_1234"))
	})

	It("needs no Karpenter CRD, and picks up one installed later", func() {
		Expect(cluster.Uninstall(karpenterCRDs)).To(Succeed())
		Eventually(func() ([]apiextensionsv1.CustomResourceDefinition, error) {
			var crds apiextensionsv1.CustomResourceDefinitionList
			err := cluster.Client.List(ctx, &crds)
			return crds.Items, err
		}).Should(HaveEach(HaveField("Spec.Group", "nodegate.io")))
		startManager()
		Eventually(statusOf(launchClass(baseSpec()))).Should(beReady())

		Expect(cluster.Install(karpenterCRDs)).To(Succeed())
		Eventually(statusOf(ec2NodeClass(baseSpec()))).Should(beReady())
	})
})
