// Package capi stands in for Cluster API's controllers: it gives the objects that they leave
// behind for a settled Cluster. They fit the CRDs of controlplane.ClusterAPI and controlplane.Providers.
package capi

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"text/template"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

var (
	//go:embed class.yaml
	classYAML []byte
	//go:embed cluster.yaml.tmpl
	clusterYAML string

	clusterTemplate = template.Must(template.New("cluster").Funcs(template.FuncMap{"from": clonedFrom}).Parse(clusterYAML))
)

func clonedFrom(kind, group, name string) string {
	return "cluster.x-k8s.io/cloned-from-groupkind: " + kind + "." + group + ", cluster.x-k8s.io/cloned-from-name: " + name
}

// Class is five templates, then the ClusterClass "standard".
func Class(namespace string) []*unstructured.Unstructured { return parse(classYAML, namespace) }

// Cluster has one control plane Machine, NAME-cp-0, and the deployment "web" with NAME-web-0 and up.
type Cluster struct {
	Namespace, Name string
	ClassNamespace  string
	Workers         int
	// Pool adds the MachinePool "batch".
	Pool bool
}

// Objects is the Cluster, then everything that it owns.
func (c Cluster) Objects() []*unstructured.Unstructured {
	machines := []string{c.Name + "-cp-0"}
	for i := range c.Workers {
		machines = append(machines, fmt.Sprintf("%s-web-%d", c.Name, i))
	}
	var text bytes.Buffer
	utilruntime.Must(clusterTemplate.Execute(&text, struct {
		Cluster
		Machines, MachineConditions []string
	}{c, machines, []string{"Available", "Ready", "UpToDate", "BootstrapConfigReady", "InfrastructureReady", "NodeHealthy", "NodeReady"}}))
	return parse(text.Bytes(), c.Namespace)
}

func parse(text []byte, namespace string) []*unstructured.Unstructured {
	var list struct {
		Items []*unstructured.Unstructured `json:"items"`
	}
	utilruntime.Must(yaml.Unmarshal(text, &list))
	for _, object := range list.Items {
		object.SetNamespace(namespace)
	}
	return list.Items
}

// Create stores the objects with their status.
func Create(ctx context.Context, c client.Client, objects ...*unstructured.Unstructured) error {
	for _, object := range objects {
		status, hasStatus := object.Object["status"]
		err := c.Create(ctx, object)
		if err == nil && hasStatus {
			object.Object["status"] = status
			err = c.Status().Update(ctx, object)
		}
		if err != nil {
			return fmt.Errorf("creating %s %s: %w", object.GetKind(), object.GetName(), err)
		}
	}
	return nil
}
