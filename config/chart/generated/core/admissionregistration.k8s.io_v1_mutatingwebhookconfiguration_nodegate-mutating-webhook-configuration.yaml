apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  annotations:
    cert-manager.io/inject-ca-from: nodegate-system/nodegate-ca
  labels:
    app.kubernetes.io/name: nodegate
  name: nodegate-mutating-webhook-configuration
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: nodegate-webhook-service
      namespace: nodegate-system
      path: /mutate-nodegate-io-v1alpha1-launchclass
  failurePolicy: Fail
  matchConditions:
  - expression: oldObject == null || object.?spec != oldObject.?spec
    name: guarded-fields-changed
  - expression: oldObject == null || !has(oldObject.metadata.deletionTimestamp) ||
      size(object.metadata.?finalizers.orValue([])) >= size(oldObject.metadata.?finalizers.orValue([]))
    name: not-finalizing
  - expression: object.metadata.?annotations[?'nodegate.io/break-glass'].orValue('').trim()
      == '' || (oldObject != null && object.metadata.?annotations[?'nodegate.io/break-glass']
      == oldObject.metadata.?annotations[?'nodegate.io/break-glass']) || request.userInfo.username.startsWith('system:serviceaccount:')
      || !authorizer.group('nodegate.io').resource('nodepolicies').namespace(request.?namespace.orValue('')).check('bypass').allowed()
    name: no-break-glass
  matchPolicy: Equivalent
  name: launchclass.default.nodegate.io
  rules:
  - apiGroups:
    - nodegate.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - launchclasses
    scope: '*'
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: nodegate-webhook-service
      namespace: nodegate-system
      path: /mutate-nodegate-io-v1alpha1-nodegroupmonitor
  failurePolicy: Fail
  matchConditions:
  - expression: oldObject == null || object.?spec != oldObject.?spec
    name: guarded-fields-changed
  - expression: oldObject == null || !has(oldObject.metadata.deletionTimestamp) ||
      size(object.metadata.?finalizers.orValue([])) >= size(oldObject.metadata.?finalizers.orValue([]))
    name: not-finalizing
  - expression: object.metadata.?annotations[?'nodegate.io/break-glass'].orValue('').trim()
      == '' || (oldObject != null && object.metadata.?annotations[?'nodegate.io/break-glass']
      == oldObject.metadata.?annotations[?'nodegate.io/break-glass']) || request.userInfo.username.startsWith('system:serviceaccount:')
      || !authorizer.group('nodegate.io').resource('nodepolicies').namespace(request.?namespace.orValue('')).check('bypass').allowed()
    name: no-break-glass
  matchPolicy: Equivalent
  name: nodegroupmonitor.default.nodegate.io
  rules:
  - apiGroups:
    - nodegate.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - nodegroupmonitors
    scope: '*'
  sideEffects: None
  timeoutSeconds: 5
