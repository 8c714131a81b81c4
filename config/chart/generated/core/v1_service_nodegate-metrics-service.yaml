apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/component: metrics
    app.kubernetes.io/name: nodegate
  name: nodegate-metrics-service
  namespace: nodegate-system
spec:
  ports:
  - name: https
    port: 8443
    targetPort: metrics
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: nodegate
