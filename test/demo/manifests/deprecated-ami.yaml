apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: legacy
spec:
  amiFamily: AL2023
  amiSelectorTerms:
    - name: platform-node-v1
      owner: self
  role: KarpenterNodeRole-demo
  subnetSelectorTerms:
    - tags:
        karpenter.sh/discovery: demo
  securityGroupSelectorTerms:
    - tags:
        karpenter.sh/discovery: demo
