apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: nodegate
  name: nodegate-kubeconfig-reader
rules:
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - get
