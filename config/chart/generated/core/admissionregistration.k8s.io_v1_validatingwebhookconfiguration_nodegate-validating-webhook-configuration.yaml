apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  annotations:
    cert-manager.io/inject-ca-from: nodegate-system/nodegate-ca
  labels:
    app.kubernetes.io/name: nodegate
  name: nodegate-validating-webhook-configuration
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: nodegate-webhook-service
      namespace: nodegate-system
      path: /validate-karpenter-k8s-aws-v1-ec2nodeclass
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
  name: ec2nodeclass.validate.nodegate.io
  rules:
  - apiGroups:
    - karpenter.k8s.aws
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - ec2nodeclasses
    scope: '*'
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: nodegate-webhook-service
      namespace: nodegate-system
      path: /advise-rollout
  failurePolicy: Ignore
  matchConditions:
  - expression: 'request.kind.kind == ''ClusterClass'' ? object.?spec != oldObject.?spec
      : object.?spec.?topology != oldObject.?spec.?topology || object.?spec.?clusterNetwork
      != oldObject.?spec.?clusterNetwork || (object.?spec.?topology.hasValue() &&
      object.metadata.?labels != oldObject.metadata.?labels)'
    name: bears-on-machines
  - expression: request.?options.?fieldManager.orValue('') != 'nodegate-plan'
    name: not-a-dry-run-by-plan
  matchPolicy: Equivalent
  name: topology.advise.nodegate.io
  rules:
  - apiGroups:
    - cluster.x-k8s.io
    apiVersions:
    - v1beta2
    operations:
    - UPDATE
    resources:
    - clusters
    - clusterclasses
    scope: '*'
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: nodegate-webhook-service
      namespace: nodegate-system
      path: /advise-rollout
  failurePolicy: Ignore
  matchConditions:
  - expression: request.kind.kind.endsWith('Template') && !oldObject.metadata.?labels[?'topology.cluster.x-k8s.io/owned'].hasValue()
    name: template-of-a-class
  - expression: object == null || object.?spec != oldObject.?spec
    name: deleted-or-spec-changed
  - expression: request.?options.?fieldManager.orValue('') != 'nodegate-plan'
    name: not-a-dry-run-by-plan
  matchPolicy: Equivalent
  name: template.advise.nodegate.io
  rules:
  - apiGroups:
    - infrastructure.cluster.x-k8s.io
    - bootstrap.cluster.x-k8s.io
    - controlplane.cluster.x-k8s.io
    apiVersions:
    - '*'
    operations:
    - UPDATE
    - DELETE
    resources:
    - '*'
    scope: '*'
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: nodegate-webhook-service
      namespace: nodegate-system
      path: /validate-cluster-x-k8s-io-v1beta2-cluster
  failurePolicy: Fail
  matchConditions:
  - expression: 'oldObject == null ? object.?spec.?topology.hasValue() : object.?spec.?topology
      != oldObject.?spec.?topology'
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
  name: cluster.validate.nodegate.io
  rules:
  - apiGroups:
    - cluster.x-k8s.io
    apiVersions:
    - v1beta2
    operations:
    - CREATE
    - UPDATE
    resources:
    - clusters
    scope: '*'
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: nodegate-webhook-service
      namespace: nodegate-system
      path: /validate-cluster-x-k8s-io-v1beta2-clusterclass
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
  name: clusterclass.validate.nodegate.io
  rules:
  - apiGroups:
    - cluster.x-k8s.io
    apiVersions:
    - v1beta2
    operations:
    - CREATE
    - UPDATE
    resources:
    - clusterclasses
    scope: '*'
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: nodegate-webhook-service
      namespace: nodegate-system
      path: /validate-nodegate-io-v1alpha1-launchclass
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
  name: launchclass.validate.nodegate.io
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
      path: /validate-nodegate-io-v1alpha1-nodegroupmonitor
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
  name: nodegroupmonitor.validate.nodegate.io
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
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: nodegate-webhook-service
      namespace: nodegate-system
      path: /validate-nodegate-io-v1alpha1-nodepolicy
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
  name: nodepolicy.validate.nodegate.io
  rules:
  - apiGroups:
    - nodegate.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - nodepolicies
    scope: '*'
  sideEffects: None
  timeoutSeconds: 10
