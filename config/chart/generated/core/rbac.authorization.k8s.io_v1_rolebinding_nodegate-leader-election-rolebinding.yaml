apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/name: nodegate
  name: nodegate-leader-election-rolebinding
  namespace: nodegate-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: nodegate-leader-election-role
subjects:
- kind: ServiceAccount
  name: nodegate-controller-manager
  namespace: nodegate-system
