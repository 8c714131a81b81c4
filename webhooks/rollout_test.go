package webhooks

import (
	"context"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/nodegate/nodegate/test/capi"
	"github.com/nodegate/nodegate/test/controlplane"
)

var _ = Describe("warnings of a rollout", Ordered, ContinueOnFailure, func() {
	const inFleet = "--namespace=fleet"
	// On a busy machine the webhook's budget can run out, so a spec asks until it does not, and rests in between.
	ask := func(args ...string) AsyncAssertion {
		return Eventually(func() outcome { return kubectl("", append(args, inFleet, dryRun)...) }).WithTimeout(4 * time.Minute).WithPolling(time.Second)
	}
	answer := func(object, mergePatch string) AsyncAssertion {
		return ask("patch", object, "--type=merge", "-p", mergePatch)
	}
	patching := func(path, template string) string {
		return `spec:
  patches:
    - name: computed
      definitions:
        - selector:
            apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
            kind: KubeadmConfigTemplate
            matchResources: {machineDeploymentClass: {names: [general]}}
          jsonPatches: [{op: add, path: ` + path + `, valueFrom: {template: "` + template + `"}}]`
	}

	BeforeAll(func(ctx context.Context) {
		Expect(cp.Install(controlplane.Providers)).To(Succeed())
		Expect(kubectl("", "create", "namespace", "fleet")).To(beAdmitted())
		Expect(capi.Create(ctx, cp.Client, slices.Concat(capi.Class("fleet"),
			capi.Cluster{Namespace: "fleet", ClassNamespace: "fleet", Name: "east", Workers: 3}.Objects(),
			capi.Cluster{Namespace: "default", ClassNamespace: "fleet", Name: "west", Workers: 2}.Objects())...)).To(Succeed())
	})

	It("counts the machines of every Cluster of a class, in any namespace", func() {
		answer("clusterclass/standard", patching("/spec/template/spec/verbosity", "4")).Should(beAdmitted(
			"Warning: this change replaces 5 machines in 2 Clusters, because KubeadmConfigTemplate spec.template.spec.verbosity changed (nodegate)"))
	})

	It("counts those of one Cluster", func() {
		answer("cluster/east", "spec: {topology: {version: v1.35.0}}").Should(beAdmitted("this change replaces 4 machines in 1 Cluster, because "))
	})

	It("is silent about a change in place", func() {
		answer("clusterclass/standard", "spec: {controlPlane: {metadata: {labels: {a: b}}}}").Should(beAdmittedSilently())
	})

	It("warns when a template in use is edited", func() {
		answer("kubeadmconfigtemplate/bootstrap", "spec: {template: {spec: {verbosity: 4}}}").Should(beAdmitted(
			"this change replaces 5 machines in 2 Clusters", `this template is used by ClusterClass "standard". Cluster API does not watch templates`))
	})

	It("warns when one is deleted, and not when a Cluster's copy is", func() {
		ask("delete", "kubeadmconfigtemplate/bootstrap").Should(beAdmitted("Without it, Cluster API stops reconciling 2 Clusters, scaling included"))
		Expect(kubectl("", "delete", "kubeadmconfigtemplate/east-web", inFleet, dryRun)).To(beAdmittedSilently())
	})

	It("warns of a missing template, and admits the class", func() {
		answer("clusterclass/standard", "spec: {infrastructure: {templateRef: {name: later}}}").Should(beAdmitted(
			"Warning: spec.infrastructure.templateRef: ", "(nodegate blueprint.template-missing)", "may replace up to 7 machines in 2 Clusters"))
	})

	It("warns of a label that a patch makes invalid", func() {
		answer("clusterclass/standard", patching("/spec/template/metadata/labels/owner", "{{ .builtin.cluster.name }} team")).
			Should(beAdmitted(`Cluster "fleet/east": `, `an invalid label "owner"`, "(nodegate blueprint.patch-metadata)"))
	})

	It("gives an upper bound when a patch loops, and goes on serving", func() {
		answer("clusterclass/standard", patching("/spec/template/spec/verbosity", "{{ range 1000000000000 }}{{ end }}")).Should(beAdmitted(
			"this change may replace up to 7 machines in 2 Clusters. There was no time to work it out. See `nodegate plan` (nodegate)"))
		answer("cluster/east", "spec: {topology: {version: v1.35.0}}").Should(beAdmitted("this change replaces 4 machines"))
	})

	It("does not make plan's dry run wait for a warning", func() {
		Expect(patch("cluster/east", "spec: {topology: {version: v1.35.0}}", inFleet, dryRun, "--field-manager=nodegate-plan")).To(beAdmittedSilently())
	})

	It("lets a template be edited and deleted while nodegate is down", func() {
		Expect(manager.Stop()).To(Succeed())
		DeferCleanup(startManager)
		Expect(patch("kubeadmconfigtemplate/bootstrap", "spec: {template: {spec: {verbosity: 4}}}", inFleet)).To(beAdmittedSilently())
		Expect(kubectl("", "delete", "kubeadmconfigtemplate/bootstrap", inFleet)).To(beAdmittedSilently())
	})
})
