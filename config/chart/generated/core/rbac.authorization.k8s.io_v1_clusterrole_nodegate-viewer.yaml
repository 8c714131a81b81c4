apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: nodegate
  name: nodegate-viewer
rules:
- apiGroups:
  - nodegate.io
  resources:
  - '*'
  verbs:
  - get
  - list
  - watch
