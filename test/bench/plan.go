package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/nodegate/nodegate/internal/impact"
	"github.com/nodegate/nodegate/test/capi"
	"github.com/nodegate/nodegate/test/controlplane"
)

const (
	planNamespace = "default"
	planWorkers   = 9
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

// planSuite times `nodegate plan` against a live API server, for an edit of a class that every Cluster uses.
func planSuite(ctx context.Context, b *bench) (err error) {
	cp, err := controlplane.Start(controlplane.Options{CRDs: []controlplane.CRDSource{controlplane.ClusterAPI, controlplane.Providers}})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, cp.Stop()) }()
	stored, errStored := patchedClass("hello")
	edited, errEdited := patchedClass("goodbye")
	if err := errors.Join(errStored, errEdited); err != nil {
		return err
	}
	manifest, errManifest := edited[len(edited)-1].MarshalJSON()
	path := filepath.Join(filepath.Dir(cp.Kubeconfig), "class.json")
	if err := errors.Join(errManifest, os.WriteFile(path, manifest, 0o600), capi.Create(ctx, cp.Client, stored...)); err != nil {
		return err
	}

	made := 0
	for _, clusters := range sized(b, []int{100, 1000}, []int{25}) {
		group, groupCtx := errgroup.WithContext(ctx)
		group.SetLimit(writers)
		for ; made < clusters; made++ {
			cluster := capi.Cluster{Namespace: planNamespace, ClassNamespace: planNamespace, Name: fmt.Sprint("cluster-", made), Workers: planWorkers}
			group.Go(func() error {
				return capi.Create(groupCtx, cp.Client, slices.DeleteFunc(cluster.Objects(), unreadByPlan)...)
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
		nodegate := command{
			name:  "nodegate",
			argv:  []string{b.nodegate, "plan", "--kubeconfig", cp.Kubeconfig, "-f", path, "-o", "json"},
			judge: func(stdout []byte, _ int) error { return judgePlan(stdout, clusters) },
		}
		if err := b.compare(ctx, fmt.Sprintf("Clusters: %d; machines in each: %d", clusters, planWorkers+1), nodegate.contender()); err != nil {
			return err
		}
	}
	return nil
}

func patchedClass(greeting string) ([]*unstructured.Unstructured, error) {
	objects := capi.Class(planNamespace)
	var patches []any
	err := yaml.Unmarshal(fmt.Appendf(nil, planPatches, greeting), &patches)
	return objects, errors.Join(err, unstructured.SetNestedSlice(objects[len(objects)-1].Object, patches, "spec", "patches"))
}

func unreadByPlan(object *unstructured.Unstructured) bool {
	return !slices.Contains([]string{"Cluster", "KubeadmControlPlane", "MachineDeployment", "Machine"}, object.GetKind())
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
