apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/name: nodegate
  name: nodegate-certificate-reader
  namespace: nodegate-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: nodegate-certificate-reader
subjects:
- kind: ServiceAccount
  name: nodegate-controller-manager
  namespace: nodegate-system
