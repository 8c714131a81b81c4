apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/name: nodegate
  name: nodegate-metrics-scraper
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: nodegate-metrics-reader
subjects:
- kind: ServiceAccount
  name: nodegate-metrics-scraper
  namespace: nodegate-system
