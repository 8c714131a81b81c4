//go:build e2e

package install_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/nodegate/nodegate/test/controlplane"
)

const role = "arn:aws:iam::111122223333:role/nodegate"

// overlay renders a kustomization in which CONFIG stands for the checkout's config folder.
func overlay(kustomization string) string {
	GinkgoHelper()
	folder := must(filepath.EvalSymlinks(GinkgoT().TempDir()))
	kustomization = strings.ReplaceAll(kustomization, "CONFIG", must(filepath.Rel(folder, controlplane.Path("config"))))
	Expect(os.WriteFile(filepath.Join(folder, "kustomization.yaml"), []byte(kustomization), 0o600)).To(Succeed())
	return kubectl("kustomize", folder)
}

var _ = Describe("the chart", func() {
	It("passes helm lint", func() {
		Expect(run(helm("default", "lint", "--strict", "--set=image.repository=nodegate", chart))).To(ContainSubstring("0 chart(s) failed"))
	})

	DescribeTable("agrees with kustomize in every field",
		func(values, kustomization, podSecurity string) {
			want := byName(overlay(kustomization))
			namespace := "Namespace/" + controlplane.Namespace
			Expect(want[namespace].GetLabels()).To(HaveKeyWithValue("pod-security.kubernetes.io/enforce", podSecurity))
			delete(want, namespace)
			Expect(byName(run(template(controlplane.Namespace, values)))).To(BeComparableTo(want))
		},
		Entry("by default", "{}", "resources: [CONFIG/default]", "restricted"),
		Entry("on the host's network", "hostNetwork: true",
			"{resources: [CONFIG/default], components: [CONFIG/host-network]}", "privileged"),
		Entry("with monitoring", "{monitoring: {enabled: true}, dashboard: {enabled: true}}",
			"resources: [CONFIG/default, CONFIG/prometheus, CONFIG/grafana]", "restricted"),
	)

	DescribeTable("moves whole into another namespace",
		func(namespace string) {
			const everything = "{monitoring: {enabled: true}, dashboard: {enabled: true}}"
			want := byName(run(template(controlplane.Namespace, everything)))
			for name, object := range byName(run(template(namespace, everything))) {
				moved := strings.ReplaceAll(string(must(want[name].MarshalJSON())), controlplane.Namespace, namespace)
				Expect(object.MarshalJSON()).To(MatchJSON(moved))
			}
		},
		Entry("with a plain name", "kube-system"),
		Entry("that YAML would read as a number", "123"),
		Entry("that contains the default's name", "nodegate-system-2"),
	)

	It("carries its options to every place that needs them", func() {
		digest := "sha256:" + strings.Repeat("a", 64)
		objects := byName(run(template("default", `
image: {digest: "`+digest+`"}
clusterName: prod
aws: {region: eu-west-1, roleARN: "`+role+`"}
launchCheck: {enabled: true, roleARN: "`+role+`-launch"}
extraArgs: [--audit-extra-keys]
env: [{name: AWS_USE_FIPS_ENDPOINT, value: "true"}]
ports: {webhook: 10260, metrics: 10261, health: 10262}
networkPolicy: {metricsFrom: []}
monitoring: {enabled: true, labels: {release: stack}}
`)))
		var deployment appsv1.Deployment
		Expect(cp.Scheme.Convert(objects["Deployment/nodegate-controller-manager"], &deployment, nil)).To(Succeed())
		manager := deployment.Spec.Template.Spec.Containers[0]
		Expect(manager.Image).To(Equal("nodegate@" + digest))
		Expect(manager.Args).To(ContainElements("--cluster-name=prod", "--launch-check", "--launch-role-arn="+role+"-launch",
			"--audit-extra-keys", "--webhook-port=10260", "--metrics-bind-address=:10261", "--health-probe-bind-address=:10262"))
		Expect(manager.Env).To(ContainElements(
			corev1.EnvVar{Name: "AWS_REGION", Value: "eu-west-1"}, corev1.EnvVar{Name: "AWS_USE_FIPS_ENDPOINT", Value: "true"}))
		Expect(manager.Ports).To(HaveExactElements(
			HaveField("ContainerPort", int32(10260)), HaveField("ContainerPort", int32(10261)), HaveField("ContainerPort", int32(10262))))
		Expect(objects["NetworkPolicy/nodegate-controller-manager"].MarshalJSON()).
			To(ContainSubstring(`"ingress":[{"ports":[{"port":10260,"protocol":"TCP"}]}]`))
		Expect(objects["ServiceAccount/nodegate-controller-manager"].GetAnnotations()).To(HaveKeyWithValue("eks.amazonaws.com/role-arn", role))
		Expect(objects["PrometheusRule/nodegate"].GetLabels()).To(HaveKeyWithValue("release", "stack"))
	})

	It("leaves out only what is turned off", func() {
		want := byName(run(template("default", "{}")))
		maps.DeleteFunc(want, func(name string, _ *unstructured.Unstructured) bool {
			return strings.HasPrefix(name, "NetworkPolicy/") || strings.HasPrefix(name, "PodDisruptionBudget/")
		})
		Expect(byName(run(template("default", "{networkPolicy: {enabled: false}, podDisruptionBudget: {enabled: false}}")))).To(BeComparableTo(want))
	})

	DescribeTable("refuses values under which no replica would serve",
		func(set, want string) {
			Expect(printed(helm("default", "template", "nodegate", chart, "--set=image.repository=nodegate", "--set="+set))).
				To(And(HavePrefix("Error"), ContainSubstring(want)))
		},
		Entry("no image", "image.repository=", "set image.repository to where you pushed nodegate's image"),
		Entry("no replicas", "replicas=0", "replicas"),
		Entry("a port twice", "ports.webhook=8443", "ports.webhook, ports.metrics and ports.health must differ"),
		Entry("a port that needs root", "ports.webhook=443", "webhook"),
		Entry("a launch role with no launch check", "launchCheck.roleARN="+role, "launchCheck.roleARN does nothing without launchCheck.enabled"),
		Entry("a misspelt value", "hostNetwrok=true", "hostNetwrok"),
	)
})
