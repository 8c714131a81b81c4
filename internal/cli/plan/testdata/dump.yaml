# A settled Cluster, cut down to what a plan reads.
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: GenericInfrastructureClusterTemplate
metadata: {name: network, namespace: team}
spec: {template: {spec: {region: north}}}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlaneTemplate
metadata: {name: kubeadm, namespace: team}
spec: {template: {spec: {kubeadmConfigSpec: {verbosity: 1}}}}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: GenericInfrastructureMachineTemplate
metadata: {name: control, namespace: team}
spec: {template: {spec: {size: medium}}}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: GenericInfrastructureMachineTemplate
metadata:
  name: worker
  namespace: team
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: '{"kind": "GenericInfrastructureMachineTemplate", "spec": {"template": {"spec": {"size": "small"}}}}'
spec: {template: {spec: {size: small, providerDefault: true}}}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: GenericInfrastructureMachinePoolTemplate
metadata: {name: spot, namespace: team}
spec: {template: {spec: {size: large}}}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata: {name: join, namespace: team}
spec: {template: {spec: {verbosity: 1}}}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata: {name: std, namespace: team}
spec:
  infrastructure:
    templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: GenericInfrastructureClusterTemplate, name: network}
  controlPlane:
    templateRef: {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlaneTemplate, name: kubeadm}
    machineInfrastructure:
      templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: GenericInfrastructureMachineTemplate, name: control}
  workers:
    machineDeployments:
      - class: general
        bootstrap: &join
          templateRef: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate, name: join}
        infrastructure:
          templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: GenericInfrastructureMachineTemplate, name: worker}
    machinePools:
      - class: spot
        bootstrap: *join
        infrastructure:
          templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: GenericInfrastructureMachinePoolTemplate, name: spot}
  variables:
    - {name: image, required: false, schema: {openAPIV3Schema: {type: string, default: stable}}}
  patches:
    - name: image
      definitions:
        - selector:
            apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
            kind: GenericInfrastructureMachineTemplate
            matchResources: {machineDeploymentClass: {names: [general]}}
          jsonPatches:
            - op: add
              path: /spec/template/spec/image
              valueFrom: {template: "{{ .image }}-{{ .builtin.machineDeployment.bootstrap.configRef.name }}"}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: shop, namespace: team}
spec:
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane, name: shop-cp}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: GenericInfrastructureCluster, name: shop}
  topology:
    classRef: {name: std}
    version: v1.33.1
    controlPlane: {replicas: 3, metadata: {labels: {old: key}}}
    variables: [{name: image, value: stable}]
    workers:
      machineDeployments: [{class: general, name: web, replicas: 2}, {class: general, name: jobs, replicas: 1}]
      machinePools: [{class: spot, name: spot, replicas: 4}]
status:
  conditions: [{type: ControlPlaneInitialized, status: "True", lastTransitionTime: "2024-01-02T00:00:00Z"}]
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata:
  name: shop-cp
  namespace: team
  labels: {cluster.x-k8s.io/cluster-name: shop, topology.cluster.x-k8s.io/owned: ""}
spec: {replicas: 3, version: v1.33.1, machineTemplate: {spec: {infrastructureRef: {name: shop-cp}}}}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: shop-web
  namespace: team
  labels: {topology.cluster.x-k8s.io/deployment-name: web, cluster.x-k8s.io/cluster-name: shop, topology.cluster.x-k8s.io/owned: ""}
spec:
  clusterName: shop
  replicas: 2
  template: {spec: {version: v1.33.1, bootstrap: {configRef: {name: shop-web}}, infrastructureRef: {name: shop-web}}}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: shop-jobs
  namespace: team
  labels: {topology.cluster.x-k8s.io/deployment-name: jobs, cluster.x-k8s.io/cluster-name: shop, topology.cluster.x-k8s.io/owned: ""}
spec:
  clusterName: shop
  replicas: 1
  template: {spec: {version: v1.33.1, bootstrap: {configRef: {name: shop-jobs}}, infrastructureRef: {name: shop-jobs}}}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachinePool
metadata:
  name: shop-spot
  namespace: team
  labels: {topology.cluster.x-k8s.io/pool-name: spot, cluster.x-k8s.io/cluster-name: shop, topology.cluster.x-k8s.io/owned: ""}
spec:
  clusterName: shop
  replicas: 4
  template: {spec: {version: v1.33.1, bootstrap: {configRef: {name: shop-spot}}, infrastructureRef: {name: shop-spot}}}
