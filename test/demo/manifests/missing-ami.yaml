apiVersion: nodegate.io/v1alpha1
kind: LaunchClass
metadata:
  name: gpu
spec:
  amiFamily: AL2023
  amiSelectorTerms:
    - name: platform-gpu-v1
      owner: self
  subnetSelectorTerms:
    - tags: {karpenter.sh/discovery: demo}
  securityGroupSelectorTerms:
    - tags: {karpenter.sh/discovery: demo}
  role: KarpenterNodeRole-demo
