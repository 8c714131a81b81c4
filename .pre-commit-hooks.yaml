- id: nodegate
  name: nodegate check
  description: Check node classes, cluster topologies and node policies. Builds nodegate with Go.
  entry: nodegate check --skip-unrelated
  language: golang
  types_or: [yaml, json]
  # One run sees every changed file, so a Cluster is checked with its class.
  require_serial: true
- id: nodegate-system
  name: nodegate check
  description: The same, with the nodegate that is on PATH.
  entry: nodegate check --skip-unrelated
  language: system
  types_or: [yaml, json]
  require_serial: true
