apiVersion: v1
kind: Service
metadata:
  name: metrics-service
  namespace: system
  labels:
    app.kubernetes.io/component: metrics
spec:
  selector:
    app.kubernetes.io/name: nodegate
  # An unready replica's metrics say what is wrong with it.
  publishNotReadyAddresses: true
  ports:
    - name: https
      port: 8443
      targetPort: metrics
