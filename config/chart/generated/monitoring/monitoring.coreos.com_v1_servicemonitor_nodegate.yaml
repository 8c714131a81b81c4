apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  labels:
    app.kubernetes.io/name: nodegate
  name: nodegate
  namespace: nodegate-system
spec:
  endpoints:
  - authorization:
      credentials:
        key: token
        name: nodegate-metrics-scraper
    honorLabels: true
    interval: 30s
    port: https
    scheme: https
    tlsConfig:
      insecureSkipVerify: true
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      app.kubernetes.io/component: metrics
      app.kubernetes.io/name: nodegate
