apiVersion: v1
kind: Service
metadata:
  name: webhook-service
  namespace: system
spec:
  selector:
    app.kubernetes.io/name: nodegate
  ports:
    - name: https
      port: 443
      targetPort: webhook
