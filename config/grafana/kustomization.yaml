# For a Grafana whose sidecar loads dashboards from labelled ConfigMaps.
namespace: nodegate-system

configMapGenerator:
  - name: nodegate-dashboard
    files: [nodegate.json]
    options:
      disableNameSuffixHash: true
      labels:
        app.kubernetes.io/name: nodegate
        grafana_dashboard: "1"
