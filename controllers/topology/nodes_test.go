package topology_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// storeKubeconfig makes the test's own control plane the workload cluster.
func storeKubeconfig(change func(*clientcmdapi.AuthInfo)) {
	GinkgoHelper()
	config, err := clientcmd.Load(cp.Env.KubeConfig)
	Expect(err).NotTo(HaveOccurred())
	for _, user := range config.AuthInfos {
		change(user)
	}
	value, err := clientcmd.Write(*config)
	Expect(err).NotTo(HaveOccurred())
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "shop-kubeconfig"}, Data: map[string][]byte{"value": value}}
	Expect(cp.Client.Create(ctx, secret)).To(Succeed())

	kubectl("create", "rolebinding", "kubeconfigs", "--clusterrole=nodegate-kubeconfig-reader", "--serviceaccount="+managerAccount)
	Eventually(func() error {
		return cp.Kubectl("auth", "can-i", "get", "secrets", "--namespace="+namespace, "--as=system:serviceaccount:"+managerAccount).Run()
	}).Should(Succeed())
}

var _ = Describe("the audit of Node labels", Ordered, func() {
	BeforeAll(func() { startManager("--audit-node-labels") })

	It("is left unchecked by the shipped role, which reads no Secret", func() {
		createShop()
		Eventually(topologyReport).Should(hasCondition("MetadataInSync", "True", "PartlyChecked", `nodegate may not get Secret "shop-kubeconfig"`))
	})

	DescribeTable("refuses a kubeconfig that reaches outside itself",
		func(change func(*clientcmdapi.AuthInfo)) {
			storeKubeconfig(change)
			createShop()
			Eventually(topologyReport).Should(hasCondition("MetadataInSync", "True", "PartlyChecked", "without a program or a file"))
		},
		Entry("for a program", func(user *clientcmdapi.AuthInfo) { user.Exec = &clientcmdapi.ExecConfig{Command: "true"} }),
		Entry("for a file", func(user *clientcmdapi.AuthInfo) { user.TokenFile = cp.Kubeconfig }),
	)

	It("reports a label that did not reach its Node", func() {
		storeKubeconfig(func(*clientcmdapi.AuthInfo) {})
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "shop-web-0", Labels: map[string]string{"node-role.kubernetes.io/web": ""}}}
		Expect(cp.Client.Create(ctx, node)).To(Succeed())
		createShop()
		kubectl("label", "machine/shop-web-0", "node.cluster.x-k8s.io/rack=a")
		Eventually(topologyReport).Should(hasCondition("MetadataInSync", "False", "MetadataDrift", `"Node/shop-web-0" lacks "node.cluster.x-k8s.io/rack"`))
		kubectl("label", "node/shop-web-0", "node.cluster.x-k8s.io/rack=a")
		Eventually(topologyReport).Should(hasCondition("MetadataInSync", "True", "MetadataInSync"))
	})
})
