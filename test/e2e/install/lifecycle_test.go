//go:build e2e

package install_test

import (
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/test/controlplane"
)

// method is one way to install. apply installs or upgrades, and manifests are what a GitOps tool would compare.
type method struct {
	namespace string
	apply     func(tag string)
	manifests func() string
	diffFlags []string
	uninstall func()
}

func installer(tag string) string {
	folder := GinkgoT().TempDir()
	makeTarget("build-installer", "IMG=nodegate:"+tag, "DIST="+folder)
	return filepath.Join(folder, "install.yaml")
}

func undeploy() { makeTarget("undeploy") }

var withKustomize = method{
	namespace: controlplane.Namespace,
	apply: func(tag string) {
		if tag == "dev" {
			kubectl("apply", "-k", controlplane.Path("config", "default"))
		} else {
			kubectl("apply", "-f", installer(tag))
		}
	},
	manifests: func() string { return kubectl("kustomize", controlplane.Path("config", "default")) },
	uninstall: undeploy,
}

func withHelm(namespace string) method {
	return method{
		namespace: namespace,
		apply: func(tag string) {
			run(fed(cp.Kubectl("apply", "-f", "-"),
				"{apiVersion: v1, kind: Namespace, metadata: {name: "+namespace+", labels: {pod-security.kubernetes.io/enforce: restricted}}}"))
			run(helm(namespace, "upgrade", "--install", "nodegate", chart, "--set=image.repository=nodegate,image.tag="+tag))
		},
		manifests: func() string { return run(template(namespace, "{}")) },
		diffFlags: []string{"--server-side"},
		uninstall: func() { run(helm(namespace, "uninstall", "nodegate")) },
	}
}

var withDeploy = method{
	namespace: controlplane.Namespace,
	apply:     func(tag string) { makeTarget("deploy", "IMG=nodegate:"+tag) },
	manifests: withKustomize.manifests,
	diffFlags: []string{"--server-side"},
	uninstall: undeploy,
}

// injectCA writes what cert-manager's injector would, as another field manager.
func injectCA() {
	for _, kind := range []string{"validating", "mutating"} {
		kubectl("patch", kind+"webhookconfiguration", "nodegate-"+kind+"-webhook-configuration", "--field-manager=cainjector", "--type=json",
			"-p", `[{"op": "add", "path": "/webhooks/0/clientConfig/caBundle", "value": "Y2E="}]`)
	}
}

func injected() []string {
	return strings.Fields(kubectl("get", "validatingwebhookconfigurations,mutatingwebhookconfigurations", "-o=jsonpath={..caBundle}"))
}

var _ = DescribeTableSubtree("an installation", func(m method) {
	nodeClass, policy := sample("karpenter_v1_ec2nodeclass"), sample("nodegate_v1alpha1_nodepolicy")
	retag := func() string {
		return printed(cp.Kubectl("patch", "-f", nodeClass, "--type=merge", "-p", `{"spec": {"tags": {"team": "other"}}}`, "--dry-run=server"))
	}

	It("runs restricted, shows no diff, and keeps users' objects through upgrade, removal and return", func() {
		kubectl("apply", "-f", nodeClass)
		DeferCleanup(func() { kubectl("delete", "-f", nodeClass) })
		DeferCleanup(removeCRDs)
		m.apply("dev")
		DeferCleanup(m.uninstall)

		By("having its pods admitted by restricted pod security")
		Eventually(podsIn(m.namespace)).Should(HaveLen(2))
		Expect(printed(cp.Kubectl("run", "plain", "--image=plain", "--namespace", m.namespace, "--dry-run=server"))).
			To(ContainSubstring(`violates PodSecurity "restricted:latest"`))

		By("guarding, although no replica runs here and Cluster API is missing")
		Eventually(retag).Should(ContainSubstring(`no endpoints available for service "nodegate-webhook-service"`))
		// The policy's own webhook is down too, so it is stored as a person would in an outage.
		Eventually(func() string {
			annotated := kubectl("annotate", "--local", "-f", policy, "nodegate.io/break-glass=test", "-o=yaml")
			return printed(fed(cp.Kubectl("apply", "-f", "-"), annotated))
		}).Should(ContainSubstring("created"))
		identities := func() string { return kubectl("get", "-f", nodeClass, "-f", policy, "-o=jsonpath={..metadata.uid}") }
		before := identities()
		Expect(strings.Fields(before)).To(HaveLen(2))

		By("showing no diff once the CA is injected")
		injectCA()
		// A status that the controller manager writes during the comparison shows as a difference.
		Eventually(func(g Gomega) {
			diff, err := fed(cp.Kubectl(append([]string{"diff", "-f", "-"}, m.diffFlags...)...), m.manifests()).CombinedOutput()
			g.Expect(err).NotTo(HaveOccurred(), "%s", diff)
		}).Should(Succeed())

		By("upgrading")
		m.apply("next")
		Eventually(podsIn(m.namespace)).Should(ContainElement(HaveField("Spec.Containers", ConsistOf(HaveField("Image", "nodegate:next")))))
		Expect(injected()).To(HaveLen(2))

		By("uninstalling")
		m.uninstall()
		Eventually(retag).Should(ContainSubstring("patched"))
		Eventually(kubectl).WithArguments("get", "--all-namespaces", "-o=name", "-l=app.kubernetes.io/name=nodegate",
			"all,validatingwebhookconfigurations,mutatingwebhookconfigurations,clusterroles,clusterrolebindings,roles,certificates").Should(BeEmpty())
		Expect(identities()).To(Equal(before))

		By("installing again over the CRDs that stayed")
		m.apply("dev")
		Expect(identities()).To(Equal(before))
	})
},
	Entry("by kubectl apply -k, upgraded by the single file", withKustomize),
	Entry("by make deploy", withDeploy),
	Entry("by Helm", withHelm("guard")),
)

var _ = Describe("the manager's rights", func() {
	It("reach no Secret, no other Lease, and no write to what it guards", func() {
		withDeploy.apply("dev")
		DeferCleanup(removeCRDs)
		DeferCleanup(undeploy)
		can := func(request string) string {
			return printed(cp.Kubectl(append(strings.Fields("auth can-i "+request), "--namespace", controlplane.Namespace,
				"--as=system:serviceaccount:"+controlplane.Namespace+":nodegate-controller-manager")...))
		}
		Eventually(can).WithArguments("update leases/nodegate").Should(HaveSuffix("yes\n"))
		Eventually(can).WithArguments("watch ec2nodeclasses").Should(HaveSuffix("yes\n"))
		for _, request := range []string{
			"get secrets", "list secrets", "update leases/other", "patch ec2nodeclasses", "update ec2nodeclasses --subresource=status",
			"patch nodes", "update nodepolicies", "bypass nodepolicies", "patch validatingwebhookconfigurations",
		} {
			Expect(can(request)).To(HaveSuffix("no\n"), request)
		}
	})
})
