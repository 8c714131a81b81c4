apiVersion: v1
automountServiceAccountToken: false
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/name: nodegate
  name: nodegate-metrics-scraper
  namespace: nodegate-system
