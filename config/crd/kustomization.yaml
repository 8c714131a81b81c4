resources:
  - bases/nodegate.io_launchclasses.yaml
  - bases/nodegate.io_nodeclassreports.yaml
  - bases/nodegate.io_blueprintreports.yaml
  - bases/nodegate.io_topologyreports.yaml
  - bases/nodegate.io_nodegroupmonitors.yaml
  - bases/nodegate.io_fleetreports.yaml
  - bases/nodegate.io_nodepolicies.yaml
