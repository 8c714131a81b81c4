# Lets the manager say why its serving certificate has not been issued.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: certificate-reader
  namespace: system
rules:
  - apiGroups: [cert-manager.io]
    resources: [certificates, certificaterequests]
    verbs: [get, list]
  - apiGroups: [cert-manager.io]
    resources: [issuers]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: certificate-reader
  namespace: system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: certificate-reader
subjects:
  - kind: ServiceAccount
    name: controller-manager
    namespace: system
