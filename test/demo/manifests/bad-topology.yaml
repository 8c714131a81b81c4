apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: bad-topology
spec:
  topology:
    classRef:
      name: standard
    version: v1.34.1
    controlPlane:
      replicas: 3
      metadata:
        annotations:
          cluster.x-k8s.io/cloned-from-name: control-plane-v1
    workers:
      machineDeployments:
        - class: general
          name: web
          replicas: 3
          metadata:
            labels:
              owner: platform@example.com
