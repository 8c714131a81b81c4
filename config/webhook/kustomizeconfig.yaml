nameReference:
  - kind: Service
    version: v1
    fieldSpecs:
      - group: admissionregistration.k8s.io
        path: webhooks/clientConfig/service/name

namespace:
  - group: admissionregistration.k8s.io
    path: webhooks/clientConfig/service/namespace
    create: true
