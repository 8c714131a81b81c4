apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: selfsigned
  namespace: system
spec:
  selfSigned: {}
---
# Renewing a CA does not reissue its leaves. So this one keeps its key, and is
# renewed earlier before its end than any leaf lives.
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: ca
  namespace: system
spec:
  isCA: true
  commonName: nodegate-ca
  secretName: nodegate-ca
  duration: 87600h0m0s
  renewBefore: 8760h0m0s
  privateKey:
    algorithm: ECDSA
    rotationPolicy: Never
  issuerRef:
    kind: Issuer
    name: selfsigned
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: ca-issuer
  namespace: system
spec:
  ca:
    secretName: nodegate-ca
