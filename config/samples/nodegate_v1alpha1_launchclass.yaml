apiVersion: nodegate.io/v1alpha1
kind: LaunchClass
metadata:
  name: workers
spec:
  amiSelectorTerms:
    - alias: bottlerocket@v1.49.0
  instanceProfile: KarpenterNodeInstanceProfile-demo
  subnetSelectorTerms:
    - tags:
        karpenter.sh/discovery: demo
  securityGroupSelectorTerms:
    - tags:
        karpenter.sh/discovery: demo
  tags:
    team: platform
