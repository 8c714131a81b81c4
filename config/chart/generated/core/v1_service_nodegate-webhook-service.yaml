apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/name: nodegate
  name: nodegate-webhook-service
  namespace: nodegate-system
spec:
  ports:
  - name: https
    port: 443
    targetPort: webhook
  selector:
    app.kubernetes.io/name: nodegate
