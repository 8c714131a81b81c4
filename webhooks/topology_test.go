package webhooks

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("admission of a topology", func() {
	It("refuses a reserved annotation on a Cluster's control plane", func() {
		Expect(apply(cluster{name: "reserved", controlPlaneAnnotations: "cluster.x-k8s.io/cloned-from-name: old"}.String())).
			To(beRefused(`The Cluster "reserved" is invalid: spec.topology.controlPlane.metadata.annotations[cluster.x-k8s.io/cloned-from-name]: Forbidden: `, "(nodegate topology."))
	})

	It("lets a Cluster keep such an annotation, unless its new class makes that a fault", func() {
		const annotation, field = "cluster.x-k8s.io/cloned-from-name: old", "spec.topology.controlPlane.metadata.annotations[cluster.x-k8s.io/cloned-from-name]: "
		Expect(apply(strings.Replace(clusterClass("hosted", ""), "KubeadmControlPlaneTemplate", "HostedControlPlaneTemplate", 1))).To(beAdmitted())
		Eventually(apply).WithArguments(cluster{name: "rebased", class: "hosted", controlPlaneAnnotations: annotation}.String()).Should(beAdmitted())
		Expect(patch("cluster/rebased", `{"spec":{"topology":{"classRef":{"name":"elsewhere"}}}}`, dryRun)).To(beRefused(field + "Forbidden"))

		Expect(apply(cluster{name: "ratcheted", paused: true, controlPlaneAnnotations: annotation}.String())).To(beAdmitted())
		Expect(patch("cluster/ratcheted", `{"spec":{"topology":{"version":"v1.34.2"}}}`, dryRun)).To(beAdmitted("Warning: " + field))
	})

	It("only warns when the Cluster arrives paused, as in a move", func() {
		moved := cluster{name: "moved", paused: true, controlPlaneAnnotations: "cluster.x-k8s.io/cloned-from-name: old"}
		Expect(apply(moved.String(), dryRun)).To(beAdmitted("Warning: spec.topology.controlPlane.metadata.annotations"))
	})

	It("refuses an invalid label in a ClusterClass", func() {
		Expect(apply(clusterClass("invalid", `labels: {team: "web team"}`))).
			To(beRefused("spec.workers.machineDeployments[0].metadata.labels[team]: Forbidden: ", "(nodegate topology."))
	})

	It("only warns of a fault that rests on another object", func() {
		Expect(apply(clusterClass("standard", ""))).To(beAdmitted())
		typo := cluster{name: "typo", class: "standard", workerClass: "generl"}.String()
		Eventually(func() outcome { return apply(typo, dryRun) }).
			Should(beAdmitted("Warning: spec.topology.workers.machineDeployments[0].class: ", `"general"`))
	})
})
