apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  labels:
    app.kubernetes.io/name: nodegate
  name: nodegate-serving-cert
  namespace: nodegate-system
spec:
  dnsNames:
  - nodegate-webhook-service.nodegate-system.svc
  issuerRef:
    kind: Issuer
    name: nodegate-ca-issuer
  privateKey:
    algorithm: ECDSA
    rotationPolicy: Always
  secretName: nodegate-serving-cert
