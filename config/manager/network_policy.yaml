apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: controller-manager
  namespace: system
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: nodegate
  policyTypes: [Ingress]
  ingress:
    # No selector can name a managed API server.
    - ports:
        - {port: 9443, protocol: TCP}
    - from:
        - namespaceSelector:
            matchLabels:
              metrics: enabled
      ports:
        - {port: 8443, protocol: TCP}
