image:
  # Required: where you pushed the image.
  repository: ""
  # The chart's appVersion if empty.
  tag: ""
  # sha256:..., which takes the place of the tag.
  digest: ""
  pullPolicy: ""
imagePullSecrets: []

# The EKS cluster's name. Without it, the checks that need the cluster are not made.
clusterName: ""
aws:
  region: ""
  # The role to assume through IRSA. Pod Identity needs no value.
  roleARN: ""
launchCheck:
  enabled: false
  roleARN: ""
# More flags of `nodegate manager`, and more of the container's env.
extraArgs: []
env: []

# For a cluster whose API server cannot reach pod addresses. The namespace must allow privileged pods.
hostNetwork: false
ports:
  webhook: 9443
  metrics: 8443
  health: 8081

replicas: 2
resources:
  requests: {cpu: 100m, memory: 256Mi}
  limits: {memory: 1Gi}
priorityClassName: system-cluster-critical
nodeSelector:
  kubernetes.io/os: linux
tolerations:
  - {key: CriticalAddonsOnly, operator: Exists}
  - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
affinity:
  nodeAffinity:
    preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 100
        preference:
          matchExpressions:
            - {key: karpenter.sh/nodepool, operator: DoesNotExist}
topologySpreadConstraints:
  - topologyKey: kubernetes.io/hostname
    maxSkew: 1
    whenUnsatisfiable: DoNotSchedule
    nodeTaintsPolicy: Honor
    matchLabelKeys: [pod-template-hash]
    labelSelector:
      matchLabels:
        app.kubernetes.io/name: nodegate
  - topologyKey: topology.kubernetes.io/zone
    maxSkew: 1
    whenUnsatisfiable: ScheduleAnyway
    matchLabelKeys: [pod-template-hash]
    labelSelector:
      matchLabels:
        app.kubernetes.io/name: nodegate
podLabels: {}
podAnnotations: {}
serviceAccount:
  annotations: {}
podDisruptionBudget:
  enabled: true

networkPolicy:
  enabled: true
  # The peers that may reach the metrics port. An empty list closes it.
  metricsFrom:
    - namespaceSelector:
        matchLabels:
          metrics: enabled

# A ServiceMonitor, its token and the alert rules, for the Prometheus Operator.
monitoring:
  enabled: false
  # Whatever your Prometheus selects on, such as release: kube-prometheus-stack.
  labels: {}
# A ConfigMap for Grafana's dashboard sidecar.
dashboard:
  enabled: false
