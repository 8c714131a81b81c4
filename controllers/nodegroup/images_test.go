package nodegroup_test

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/nodegate/nodegate/apis/v1alpha1"
	"github.com/nodegate/nodegate/test/awssim"
)

const awsMachineCRD = `---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: awsmachines.infrastructure.cluster.x-k8s.io}, spec: {
  group: infrastructure.cluster.x-k8s.io, scope: Namespaced, names: {kind: AWSMachine, plural: awsmachines},
  versions: [{name: v1beta2, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`

var _ = It("counts a MachineDeployment's outdated AMIs once there are AWSMachines that name them", func() {
	old := awssim.Image{ID: awssim.ID("ami", "capa-old"), Name: "capa-old", Deprecates: time.Now().Add(-time.Hour)}
	aws.PutImage(old)
	apply(classManifest("nodegate.io/v1alpha1", "LaunchClass", "capa", old.ID))
	images := map[string]string{"a": old.ID, "b": old.ID, "c": awssim.ID("ami", "older"), "looked-up": ""}
	deployment, status := createDeployment("capa", int32(len(images))), statusOf("machinedeployment-default.capa")
	Expect(cp.Client.Patch(ctx, deployment, merge(`{"metadata": {"labels": {%q: "capa"}}}`, v1alpha1.LabelLaunchClass))).To(Succeed())
	for name := range images {
		createMachine(clusterv1.MachineDeploymentNameLabel, "capa", name)
		Expect(cp.Client.Patch(ctx, machineNamed(name), merge(`{"spec": {"infrastructureRef": {"kind": "AWSMachine", "name": "aws-%s"}}}`, name))).To(Succeed())
		joinMachine(name)
	}
	link := v1alpha1.GroupNodeClass{Kind: "LaunchClass", Name: "capa"}
	Eventually(status).Should(And(beReady(), HaveField("NodeClass", HaveValue(Equal(link)))))

	apply(awsMachineCRD)
	// Discovery trails a new CRD, and `kubectl wait` fails on one that has no conditions yet.
	Eventually(kubectl).WithArguments("", "get", "awsmachines").Should(HavePrefix("No resources found"))
	for name, image := range images {
		apply(fmt.Sprintf(`---
{apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachine,
  metadata: {namespace: %s, name: aws-%s, labels: {%s: capa}}, spec: {instanceType: m7i.large, ami: {id: %q}}}`,
			namespace, name, clusterv1.MachineDeploymentNameLabel, image))
	}
	link.NodesOnDeprecatedAMI, link.NodesOnUnselectedAMI = new(int32(2)), new(int32(1))
	Eventually(status).Should(HaveField("NodeClass", HaveValue(Equal(link))))
})
