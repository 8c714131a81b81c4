apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: nodegate
  namespace: nodegate-system
spec:
  # The alerts and the dashboard select job="nodegate".
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      app.kubernetes.io/name: nodegate
      app.kubernetes.io/component: metrics
  endpoints:
    - port: https
      scheme: https
      interval: 30s
      # Keeps the label "service" of the AWS calls.
      honorLabels: true
      authorization:
        credentials:
          name: nodegate-metrics-scraper
          key: token
      # The port signs its own certificate, so that metrics outlive a fault in cert-manager's.
      tlsConfig:
        insecureSkipVerify: true
