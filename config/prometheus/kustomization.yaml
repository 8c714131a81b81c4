# Apply after config/default. Needs the Prometheus Operator's CRDs.
labels:
  - pairs:
      app.kubernetes.io/name: nodegate

resources:
  - scraper.yaml
  - monitor.yaml
  - rules.yaml
