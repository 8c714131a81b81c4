resources:
  - manager.yaml

images:
  - name: controller
    newName: nodegate
    newTag: dev
