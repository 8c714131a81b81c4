# For a cluster whose API server cannot reach pod addresses. Add it to an overlay of ../default.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

patches:
  # A port is free once per node, so a new pod may have to wait for an old one to go.
  - target: {kind: Deployment, labelSelector: app.kubernetes.io/name=nodegate}
    patch: |-
      - {op: add, path: /spec/template/spec/hostNetwork, value: true}
      - {op: add, path: /spec/template/spec/dnsPolicy, value: ClusterFirstWithHostNet}
      - {op: replace, path: /spec/strategy/rollingUpdate, value: {maxSurge: 0, maxUnavailable: 1}}
  # No stricter level allows the host's network.
  - target: {kind: Namespace, labelSelector: app.kubernetes.io/name=nodegate}
    patch: |-
      - {op: replace, path: /metadata/labels/pod-security.kubernetes.io~1enforce, value: privileged}
