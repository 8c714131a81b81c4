apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/name: nodegate
  name: nodegate-certificate-reader
  namespace: nodegate-system
rules:
- apiGroups:
  - cert-manager.io
  resources:
  - certificates
  - certificaterequests
  verbs:
  - get
  - list
- apiGroups:
  - cert-manager.io
  resources:
  - issuers
  verbs:
  - get
