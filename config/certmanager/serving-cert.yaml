apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: serving-cert
  namespace: system
spec:
  secretName: nodegate-serving-cert
  # config/default fills in the Service's name and namespace.
  dnsNames:
    - SERVICE.NAMESPACE.svc
  privateKey:
    algorithm: ECDSA
    rotationPolicy: Always
  issuerRef:
    kind: Issuer
    name: ca-issuer
