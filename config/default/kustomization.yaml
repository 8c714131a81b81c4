namespace: nodegate-system
namePrefix: nodegate-

labels:
  - pairs:
      app.kubernetes.io/name: nodegate
    includeTemplates: true

resources:
  - ../crd
  - ../rbac
  - ../manager
  - ../webhook
  - ../certmanager

replacements:
  - source: {kind: Service, name: webhook-service, fieldPath: metadata.name}
    targets:
      - select: {kind: Certificate, name: serving-cert}
        fieldPaths: [spec.dnsNames.0]
        options: {delimiter: ".", index: 0}
  - source: {kind: Service, name: webhook-service, fieldPath: metadata.namespace}
    targets:
      - select: {kind: Certificate, name: serving-cert}
        fieldPaths: [spec.dnsNames.0]
        options: {delimiter: ".", index: 1}
  # The CA is injected from its own Certificate, so that trust is in place before any leaf needs it.
  - source: {kind: Certificate, name: ca, fieldPath: metadata.namespace}
    targets:
      - select: {group: admissionregistration.k8s.io}
        fieldPaths: ["metadata.annotations.[cert-manager.io/inject-ca-from]"]
        options: {delimiter: /, index: 0, create: true}
  - source: {kind: Certificate, name: ca, fieldPath: metadata.name}
    targets:
      - select: {group: admissionregistration.k8s.io}
        fieldPaths: ["metadata.annotations.[cert-manager.io/inject-ca-from]"]
        options: {delimiter: /, index: 1, create: true}
