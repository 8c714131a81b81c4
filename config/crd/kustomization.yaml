# Deleting a CRD deletes its objects, so no installer may do it in passing.
commonAnnotations:
  argocd.argoproj.io/sync-options: Prune=false,Delete=false
  helm.sh/resource-policy: keep
  kustomize.toolkit.fluxcd.io/prune: disabled

resources:
  - bases/nodegate.io_launchclasses.yaml
  - bases/nodegate.io_nodeclassreports.yaml
  - bases/nodegate.io_blueprintreports.yaml
  - bases/nodegate.io_topologyreports.yaml
  - bases/nodegate.io_nodegroupmonitors.yaml
  - bases/nodegate.io_fleetreports.yaml
  - bases/nodegate.io_nodepolicies.yaml
