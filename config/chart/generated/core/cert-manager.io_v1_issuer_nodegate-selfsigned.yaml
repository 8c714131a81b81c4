apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  labels:
    app.kubernetes.io/name: nodegate
  name: nodegate-selfsigned
  namespace: nodegate-system
spec:
  selfSigned: {}
