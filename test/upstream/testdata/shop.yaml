# Cluster API's webhooks do not run in the test, so what they would default is spelt out.
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: GenericInfrastructureClusterTemplate
metadata: {name: network}
spec: {template: {metadata: {labels: {from: network}}, spec: {region: north}}}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlaneTemplate
metadata: {name: kubeadm}
spec: {template: {metadata: {labels: {from: kubeadm}}, spec: {kubeadmConfigSpec: {verbosity: 1}}}}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: GenericInfrastructureMachineTemplate
metadata: {name: control}
spec: {template: {spec: {size: medium}}}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: GenericInfrastructureMachineTemplate
metadata: {name: worker, labels: {outside: first}}
spec: {template: {metadata: {labels: {inside: first}}, spec: {size: small}}}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: GenericInfrastructureMachinePoolTemplate
metadata: {name: spot}
spec: {template: {metadata: {labels: {from: spot}}, spec: {size: large}}}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata: {name: join}
spec: {template: {metadata: {annotations: {from: join}}, spec: {verbosity: 2}}}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata: {name: std}
spec:
  infrastructure:
    templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: GenericInfrastructureClusterTemplate, name: network}
  controlPlane:
    metadata: {labels: {from: class}}
    templateRef: {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlaneTemplate, name: kubeadm}
    machineInfrastructure:
      templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: GenericInfrastructureMachineTemplate, name: control}
  workers:
    machineDeployments:
      - class: general
        metadata: {labels: {team: class, tier: bronze}}
        rollout: {strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}}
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
    - {name: owner, required: false, schema: {openAPIV3Schema: {type: string, default: nobody}}}
  patches:
    - name: image
      definitions:
        - selector:
            apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
            kind: GenericInfrastructureMachineTemplate
            matchResources: {machineDeploymentClass: {names: [general]}}
          jsonPatches: [{op: add, path: /spec/template/spec/image, valueFrom: {template: "{{ .image }}"}}]
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: shop}
spec:
  topology:
    classRef: {name: std}
    version: v1.34.0
    controlPlane: {replicas: 3}
    variables: [{name: image, value: stable}, {name: owner, value: retail}]
    workers:
      machineDeployments:
        - {class: general, name: web, replicas: 2, metadata: {labels: {team: web}}}
        - {class: general, name: jobs, replicas: 1, variables: {overrides: [{name: image, value: batch}]}}
      machinePools: [{class: spot, name: spot, replicas: 1}]
