apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: nodegate
  name: nodegate-break-glass
rules:
- apiGroups:
  - nodegate.io
  resources:
  - nodepolicies
  verbs:
  - bypass
