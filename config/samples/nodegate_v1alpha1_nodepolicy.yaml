apiVersion: nodegate.io/v1alpha1
kind: NodePolicy
metadata:
  name: baseline
spec:
  match:
    kinds: [EC2NodeClass, LaunchClass]
  # Watch `kubectl get nodepolicies` until the count is one you can live with, then write deny.
  mode: audit
  tags:
    required:
      - key: team
  requireEncryptedVolumes: true
  requireIMDSv2: true
  maxReplacedNodes: 10
  custom:
    - name: no-gp2
      expression: object.spec.?blockDeviceMappings.orValue([]).all(m, m.?ebs.?volumeType.orValue('') != 'gp2')
      message: gp2 costs more than gp3 and is slower. Use gp3
      fieldPath: spec.blockDeviceMappings
