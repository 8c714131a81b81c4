resources:
  - ca.yaml
  - serving-cert.yaml

configurations:
  - kustomizeconfig.yaml
