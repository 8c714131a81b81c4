package webhooks

import (
	"cmp"
	"fmt"
)

// nodeClass is a valid manifest until a field is set. Fields hold flow YAML.
type nodeClass struct {
	kind, name     string
	metadata, spec string
	alias          string
}

func (c nodeClass) String() string {
	kind := cmp.Or(c.kind, "EC2NodeClass")
	apiVersion := map[string]string{"EC2NodeClass": "karpenter.k8s.aws/v1", "LaunchClass": "nodegate.io/v1alpha1"}[kind]
	return fmt.Sprintf(`
apiVersion: %s
kind: %s
metadata: {name: %s, %s}
spec: {
  role: nodes,
  amiSelectorTerms: [{alias: %s}],
  subnetSelectorTerms: [{tags: {tier: private}}],
  securityGroupSelectorTerms: [{name: nodes}],
  %s
  }
`, apiVersion, kind, c.name, c.metadata, cmp.Or(c.alias, "al2023@v20250915"), c.spec)
}

func clusterClass(name, workerMetadata string) string {
	return fmt.Sprintf(`
apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata: {name: %s}
spec:
  infrastructure:
    templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: DevClusterTemplate, name: infra}
  controlPlane:
    templateRef: {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlaneTemplate, name: cp}
  workers:
    machineDeployments:
      - class: general
        metadata: {%s}
        bootstrap:
          templateRef: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate, name: join}
        infrastructure:
          templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: DevMachineTemplate, name: worker}
`, name, cmp.Or(workerMetadata, "labels: {team: web}"))
}

// cluster is a valid manifest until a field is set.
type cluster struct {
	name, class, workerClass string
	controlPlaneAnnotations  string
	paused                   bool
}

func (c cluster) String() string {
	return fmt.Sprintf(`
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: %s}
spec:
  paused: %t
  topology:
    classRef: {name: %s}
    version: v1.34.1
    controlPlane:
      metadata: {annotations: {%s}}
    workers:
      machineDeployments: [{name: general, class: %s}]
`, c.name, c.paused, cmp.Or(c.class, "elsewhere"), cmp.Or(c.controlPlaneAnnotations, "team: web"), cmp.Or(c.workerClass, "general"))
}
