apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  labels:
    app.kubernetes.io/name: nodegate
  name: nodegate-ca-issuer
  namespace: nodegate-system
spec:
  ca:
    secretName: nodegate-ca
