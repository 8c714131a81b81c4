apiVersion: coordination.k8s.io/v1
kind: Lease
metadata:
  name: nodegate
  namespace: default
spec:
  holderIdentity: gone
  renewTime: "2020-01-01T00:00:00.000000Z"
