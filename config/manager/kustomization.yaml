resources:
  - manager.yaml
  - disruption_budget.yaml
  - metrics_service.yaml
  - network_policy.yaml

images:
  - name: controller
    newName: nodegate
    newTag: dev
