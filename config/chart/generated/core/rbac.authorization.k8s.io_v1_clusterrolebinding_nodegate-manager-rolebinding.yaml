apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/name: nodegate
  name: nodegate-manager-rolebinding
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: nodegate-manager-role
subjects:
- kind: ServiceAccount
  name: nodegate-controller-manager
  namespace: nodegate-system
