resources:
  - bases/nodegate.io_launchclasses.yaml
  - bases/nodegate.io_nodeclassreports.yaml
