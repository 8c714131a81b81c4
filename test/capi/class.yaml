# Every layer sets a key of its own, and "from", so that precedence shows.
items:
- apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
  kind: GenericInfrastructureClusterTemplate
  metadata: {name: network}
  spec:
    template:
      metadata: {labels: {network: a}, annotations: {network: a}}
      spec: {region: north}
- apiVersion: controlplane.cluster.x-k8s.io/v1beta2
  kind: KubeadmControlPlaneTemplate
  metadata: {name: control-plane}
  spec:
    template:
      metadata: {labels: {cp-inner: a, from: template}, annotations: {cp-inner: a, from: template}}
      spec:
        machineTemplate:
          metadata: {labels: {cp-machine: a, from: template}, annotations: {cp-machine: a, from: template}}
        kubeadmConfigSpec: {verbosity: 2}
- apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
  kind: GenericInfrastructureMachineTemplate
  metadata: {name: machine, labels: {outer: a}, annotations: {outer: a, kubectl.kubernetes.io/last-applied-configuration: "{}"}}
  spec:
    template:
      metadata: &inner {labels: {inner: a, from: template}, annotations: {inner: a, from: template}}
      spec: {size: large}
- apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
  kind: KubeadmConfigTemplate
  metadata: {name: bootstrap, labels: {outer: a}, annotations: {outer: a}}
  spec: {template: {metadata: *inner, spec: {verbosity: 2}}}
- apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
  kind: GenericInfrastructureMachinePoolTemplate
  metadata: {name: pool}
  spec: {template: {metadata: *inner, spec: {size: large}}}
- apiVersion: cluster.x-k8s.io/v1beta2
  kind: ClusterClass
  metadata: {name: standard}
  spec:
    infrastructure:
      templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: GenericInfrastructureClusterTemplate, name: network}
    controlPlane:
      metadata: &class {labels: {class: a, from: class}, annotations: {class: a, from: class}}
      templateRef: {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlaneTemplate, name: control-plane}
      machineInfrastructure: &machine
        templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: GenericInfrastructureMachineTemplate, name: machine}
    workers:
      machineDeployments:
      - class: general
        metadata: *class
        bootstrap: &bootstrap
          templateRef: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate, name: bootstrap}
        infrastructure: *machine
        healthCheck:
          checks: {nodeStartupTimeoutSeconds: 600}
      machinePools:
      - class: elastic
        metadata: *class
        bootstrap: *bootstrap
        infrastructure:
          templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: GenericInfrastructureMachinePoolTemplate, name: pool}
