# Roles for people and scrapers. nodegate binds none of them.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: break-glass
rules:
  - apiGroups: [nodegate.io]
    resources: [nodepolicies]
    verbs: [bypass]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: viewer
rules:
  - apiGroups: [nodegate.io]
    resources: ["*"]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: metrics-reader
rules:
  - nonResourceURLs: [/metrics]
    verbs: [get]
---
# For --audit-node-labels: bind it to the manager in the namespaces of the Clusters.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubeconfig-reader
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get]
