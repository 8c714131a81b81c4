apiVersion: v1
kind: Secret
metadata:
  annotations:
    kubernetes.io/service-account.name: nodegate-metrics-scraper
  labels:
    app.kubernetes.io/name: nodegate
  name: nodegate-metrics-scraper
  namespace: nodegate-system
type: kubernetes.io/service-account-token
