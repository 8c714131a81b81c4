package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/nodegate/nodegate/internal/impact"
	"github.com/nodegate/nodegate/test/capi"
	"github.com/nodegate/nodegate/test/controlplane"
)

const (
	planWorkers = machinesEach - 1
	// planPatches render a template for the control plane and for each of a worker's two templates.
	planPatches = `
- name: announce
  definitions:
  - selector: {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlaneTemplate, matchResources: {controlPlane: true}}
    jsonPatches: [{op: add, path: /spec/template/spec/kubeadmConfigSpec/preKubeadmCommands, valueFrom: {template: "[echo {{ .builtin.cluster.name }}]"}}]
- name: image
  definitions:
  - selector: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: GenericInfrastructureMachineTemplate, matchResources: &workers {machineDeploymentClass: {names: [general]}}}
    jsonPatches: [{op: add, path: /spec/template/spec/image, valueFrom: {template: "node-{{ .builtin.machineDeployment.version }}"}}]
- name: greeting
  definitions:
  - selector: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate, matchResources: *workers}
    jsonPatches: [{op: add, path: /spec/template/spec/preKubeadmCommands, valueFrom: {template: "[echo %s {{ .builtin.cluster.name }}]"}}]`
)

// planCases time `nodegate plan` for an edit of a class that every Cluster uses, against an API server and against a dump of it.
func planCases() []benchCase {
	sizes := []int{100, 1000}
	live := func(c *cluster) (string, error) { return "--kubeconfig=" + c.Kubeconfig, nil }
	return append(bySize("plan", sizes, 25, timePlan(live)), bySize("plan-offline", sizes, 25, timePlan(dumped))...)
}

// dumped has kubectl print the kinds that the manual names.
func dumped(c *cluster) (flag string, err error) {
	const kinds = "clusters,clusterclasses,machinedeployments,machinesets,machinepools,machines,kubeadmcontrolplanes,kubeadmcontrolplanetemplates,kubeadmconfigtemplates," +
		"genericinfrastructureclustertemplates,genericinfrastructuremachinetemplates,genericinfrastructuremachinepooltemplates"
	dump, err := c.Kubectl("get", "--all-namespaces", "--output=yaml", kinds).Output()
	if err != nil {
		return "", fmt.Errorf("dumping the cluster: %w", err)
	}
	path := filepath.Join(filepath.Dir(c.Kubeconfig), "now.yaml")
	return "--current=" + path, os.WriteFile(path, dump, 0o600)
}

// timePlan gets from source the flag that tells plan where the present state is.
func timePlan(source func(*cluster) (string, error)) func(context.Context, *bench, int) error {
	return func(ctx context.Context, b *bench, clusters int) error {
		stored, errStored := patchedClass("hello")
		edited, errEdited := patchedClass("goodbye")
		manifest, errManifest := edited[len(edited)-1].MarshalJSON()
		if err := errors.Join(errStored, errEdited, errManifest); err != nil {
			return err
		}
		return withCluster(unguarded(controlplane.ClusterAPI, controlplane.Providers), func(c *cluster) error {
			path, objects := filepath.Join(filepath.Dir(c.Kubeconfig), "class.json"), slices.DeleteFunc(firstShop(), unreadByPlan)
			if err := errors.Join(os.WriteFile(path, manifest, 0o600), capi.Create(ctx, c.Client, append(stored, objects...)...)); err != nil {
				return err
			}
			if err := c.replicate(ctx, shopPrefix, clusters, objects...); err != nil {
				return err
			}
			current, err := source(c)
			if err != nil {
				return err
			}
			nodegate := command{
				name:  "nodegate",
				argv:  []string{b.nodegate, "plan", current, "-f", path, "-o", "json"},
				judge: func(stdout []byte, _ int) error { return judgePlan(stdout, clusters) },
			}
			return b.compare(ctx, fmt.Sprintf("Clusters: %d; machines in each: %d", clusters, machinesEach), usualRounds, nodegate.contender())
		})
	}
}

func patchedClass(greeting string) ([]*unstructured.Unstructured, error) {
	objects := capi.Class(topologyNamespace)
	var patches []any
	err := yaml.Unmarshal(fmt.Appendf(nil, planPatches, greeting), &patches)
	return objects, errors.Join(err, unstructured.SetNestedSlice(objects[len(objects)-1].Object, patches, "spec", "patches"))
}

func unreadByPlan(object *unstructured.Unstructured) bool {
	return slices.Contains([]string{"GenericInfrastructureCluster", "GenericInfrastructureMachine", "KubeadmConfig"}, object.GetKind())
}

func judgePlan(stdout []byte, clusters int) error {
	var plan struct{ Changes []impact.Change }
	if err := json.Unmarshal(stdout, &plan); err != nil {
		return err
	}
	replaced := 0
	for _, change := range plan.Changes {
		replaced += change.Replaced
	}
	if len(plan.Changes) != 2*clusters || replaced != planWorkers*clusters {
		return fmt.Errorf("%d rows replace %d machines, want %d and %d", len(plan.Changes), replaced, 2*clusters, planWorkers*clusters)
	}
	return nil
}
