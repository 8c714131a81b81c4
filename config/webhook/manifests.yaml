---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: mutating-webhook-configuration
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /mutate-nodegate-io-v1alpha1-launchclass
  failurePolicy: Fail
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
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /mutate-nodegate-io-v1alpha1-nodegroupmonitor
  failurePolicy: Fail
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
  sideEffects: None
  timeoutSeconds: 5
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: validating-webhook-configuration
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /validate-cluster-x-k8s-io-v1beta2-cluster
  failurePolicy: Fail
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
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /validate-cluster-x-k8s-io-v1beta2-clusterclass
  failurePolicy: Fail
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
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /validate-karpenter-k8s-aws-v1-ec2nodeclass
  failurePolicy: Fail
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
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /validate-nodegate-io-v1alpha1-launchclass
  failurePolicy: Fail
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
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /validate-nodegate-io-v1alpha1-nodegroupmonitor
  failurePolicy: Fail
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
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /validate-nodegate-io-v1alpha1-nodepolicy
  failurePolicy: Fail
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
  sideEffects: None
  timeoutSeconds: 10
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /advise-rollout
  failurePolicy: Ignore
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
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /advise-rollout
  failurePolicy: Ignore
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
  sideEffects: None
  timeoutSeconds: 5
