package controlplane

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/nodegate/nodegate/internal/karpenter"
)

// NodePoolWithClaims is a NodePool of an EC2NodeClass, then the NodeClaims that Karpenter would have made for it.
// They are unstructured because the CRDs require fields that nodegate's own types leave out.
func NodePoolWithClaims(class, pool string, claims int) []client.Object {
	spec := func() map[string]any {
		return map[string]any{
			"nodeClassRef": map[string]any{"group": karpenter.AWSGroupVersion.Group, "kind": "EC2NodeClass", "name": class},
			"requirements": []any{map[string]any{"key": "kubernetes.io/arch", "operator": "In", "values": []any{"amd64"}}},
		}
	}
	object := func(kind, name string, spec map[string]any) client.Object {
		return &unstructured.Unstructured{Object: map[string]any{
			"apiVersion": "karpenter.sh/v1", "kind": kind, "metadata": map[string]any{"name": name}, "spec": spec,
		}}
	}
	objects := []client.Object{object("NodePool", pool, map[string]any{"template": map[string]any{"spec": spec()}})}
	for i := range claims {
		claim := object("NodeClaim", fmt.Sprintf("%s-%d", pool, i), spec())
		claim.SetLabels(map[string]string{karpenter.LabelNodePool: pool, "kubernetes.io/arch": "amd64", "kubernetes.io/os": "linux"})
		objects = append(objects, claim)
	}
	return objects
}
