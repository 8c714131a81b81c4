apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  labels:
    app.kubernetes.io/name: nodegate
  name: nodegate-ca
  namespace: nodegate-system
spec:
  commonName: nodegate-ca
  duration: 87600h0m0s
  isCA: true
  issuerRef:
    kind: Issuer
    name: nodegate-selfsigned
  privateKey:
    algorithm: ECDSA
    rotationPolicy: Never
  renewBefore: 8760h0m0s
  secretName: nodegate-ca
