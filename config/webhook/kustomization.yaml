resources:
  - manifests.yaml
  - service.yaml

patches:
  - path: match-conditions.yaml

configurations:
  - kustomizeconfig.yaml

# Each condition is written once, on the EC2NodeClass webhook, and copied from there.
replacements:
  - source:
      kind: ValidatingWebhookConfiguration
      fieldPath: webhooks.[name=ec2nodeclass.validate.nodegate.io].matchConditions
    targets:
      - select: {kind: ValidatingWebhookConfiguration}
        fieldPaths:
          - webhooks.[name=launchclass.validate.nodegate.io].matchConditions
          - webhooks.[name=nodegroupmonitor.validate.nodegate.io].matchConditions
          - webhooks.[name=nodepolicy.validate.nodegate.io].matchConditions
          - webhooks.[name=clusterclass.validate.nodegate.io].matchConditions
          - webhooks.[name=cluster.validate.nodegate.io].matchConditions
        options: {create: true}
      - select: {kind: MutatingWebhookConfiguration}
        fieldPaths:
          - webhooks.[name=launchclass.default.nodegate.io].matchConditions
          - webhooks.[name=nodegroupmonitor.default.nodegate.io].matchConditions
        options: {create: true}
  # Controllers write to the rest of a Cluster's spec, and must not wait for nodegate.
  - sourceValue: >-
      oldObject == null ? object.?spec.?topology.hasValue() : object.?spec.?topology != oldObject.?spec.?topology
    targets:
      - select: {kind: ValidatingWebhookConfiguration}
        fieldPaths:
          - webhooks.[name=cluster.validate.nodegate.io].matchConditions.[name=guarded-fields-changed].expression
  # The default, written out. A list of rules is compared whole, so without it a server-side
  # apply differs from what is stored, and conflicts with whichever tool applied it before.
  - sourceValue: "*"
    targets:
      - select: {group: admissionregistration.k8s.io}
        fieldPaths: [webhooks.*.rules.*.scope]
        options: {create: true}
