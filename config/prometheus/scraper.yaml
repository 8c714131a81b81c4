# Prometheus scrapes as this account, whose one right is to read metrics.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: nodegate-metrics-scraper
  namespace: nodegate-system
automountServiceAccountToken: false
---
apiVersion: v1
kind: Secret
metadata:
  name: nodegate-metrics-scraper
  namespace: nodegate-system
  annotations:
    kubernetes.io/service-account.name: nodegate-metrics-scraper
type: kubernetes.io/service-account-token
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: nodegate-metrics-scraper
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: nodegate-metrics-reader
subjects:
  - kind: ServiceAccount
    name: nodegate-metrics-scraper
    namespace: nodegate-system
