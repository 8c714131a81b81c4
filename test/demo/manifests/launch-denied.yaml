apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: restricted
spec:
  amiSelectorTerms:
    - alias: al2023@v20250915
  instanceProfile: restricted-nodes
  subnetSelectorTerms:
    - tags:
        karpenter.sh/discovery: demo
  securityGroupSelectorTerms:
    - tags:
        karpenter.sh/discovery: demo
