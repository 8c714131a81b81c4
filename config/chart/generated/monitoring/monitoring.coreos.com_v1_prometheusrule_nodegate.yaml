apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  labels:
    app.kubernetes.io/name: nodegate
  name: nodegate
  namespace: nodegate-system
spec:
  groups:
  - name: nodegate.service
    rules:
    - alert: NodegateDown
      annotations:
        runbook_url: https://github.com/nodegate/nodegate/blob/main/docs/runbooks.md#nodegatedown
        summary: No nodegate replica answers Prometheus. Spec changes to guarded objects
          may be refused.
      expr: absent(up{job="nodegate"} == 1)
      for: 5m
      labels:
        severity: critical
    - alert: NodegateNoLeader
      annotations:
        runbook_url: https://github.com/nodegate/nodegate/blob/main/docs/runbooks.md#nodegatenoleader
        summary: No replica leads the controllers, so status and the alerts that rest
          on it are stale.
      expr: sum(nodegate_leader) == 0
      for: 10m
      labels:
        severity: warning
    - alert: NodegateWebhookCallsFailing
      annotations:
        runbook_url: https://github.com/nodegate/nodegate/blob/main/docs/runbooks.md#nodegatewebhookcallsfailing
        summary: The API server refuses changes because its calls to nodegate fail.
      expr: sum(rate(apiserver_admission_webhook_rejection_count{name=~".+\\.nodegate\\.io",
        error_type="calling_webhook_error"}[5m])) > 0
      for: 10m
      labels:
        severity: critical
    - alert: NodegateAdmissionErrors
      annotations:
        runbook_url: https://github.com/nodegate/nodegate/blob/main/docs/runbooks.md#nodegateadmissionerrors
        summary: '{{ $labels.webhook }} gives no verdict on {{ $value | humanizePercentage
          }} of its requests.'
      expr: |-
        sum by (webhook) (rate(nodegate_admission_requests_total{verdict="error"}[10m]))
        / sum by (webhook) (rate(nodegate_admission_requests_total[10m])) > 0.05
      for: 15m
      labels:
        severity: warning
    - alert: NodegateAdmissionSlow
      annotations:
        runbook_url: https://github.com/nodegate/nodegate/blob/main/docs/runbooks.md#nodegateadmissionslow
        summary: '{{ $labels.webhook }} takes over a second at the 99th percentile.
          Its timeout is five.'
      expr: histogram_quantile(0.99, sum by (webhook, le) (rate(nodegate_admission_duration_seconds_bucket{webhook!="/advise-rollout"}[10m])))
        > 1
      for: 15m
      labels:
        severity: warning
    - alert: NodegateReconcileErrors
      annotations:
        runbook_url: https://github.com/nodegate/nodegate/blob/main/docs/runbooks.md#nodegatereconcileerrors
        summary: Most reconciles of the controller {{ $labels.controller }} fail.
      expr: |-
        sum by (controller) (rate(controller_runtime_reconcile_errors_total{job="nodegate"}[20m]))
        / sum by (controller) (rate(controller_runtime_reconcile_total{job="nodegate"}[20m])) > 0.5
      for: 30m
      labels:
        severity: warning
  - name: nodegate.certificate
    rules:
    - alert: NodegateCertificateExpiring
      annotations:
        runbook_url: https://github.com/nodegate/nodegate/blob/main/docs/runbooks.md#nodegatecertificateexpiring
        summary: A replica serves a certificate that has less than 14 days left.
      expr: min(nodegate_certificate_expiration_timestamp_seconds > 0) - time() <
        14 * 86400
      for: 1h
      labels:
        severity: warning
    - alert: NodegateCertificateUnusable
      annotations:
        runbook_url: https://github.com/nodegate/nodegate/blob/main/docs/runbooks.md#nodegatecertificateunusable
        summary: A replica has no certificate, or an expired one, and cannot serve
          admission.
      expr: min(nodegate_certificate_expiration_timestamp_seconds) < time()
      for: 10m
      labels:
        severity: critical
    - alert: NodegateCertificateNotRenewing
      annotations:
        runbook_url: https://github.com/nodegate/nodegate/blob/main/docs/runbooks.md#nodegatecertificatenotrenewing
        summary: cert-manager's Certificate is not ready, or a replica cannot load
          the new pair.
      expr: min(nodegate_certificate_ready) == 0 or max(nodegate_certificate_reload_failing)
        == 1
      for: 30m
      labels:
        severity: warning
  - name: nodegate.aws
    rules:
    - alert: NodegateAWSThrottled
      annotations:
        runbook_url: https://github.com/nodegate/nodegate/blob/main/docs/runbooks.md#nodegateawsthrottled
        summary: AWS throttles {{ $value | humanizePercentage }} of the calls to {{
          $labels.action }}. Real launches share that limit.
      expr: |-
        sum by (action) (rate(nodegate_aws_calls_total{outcome="Throttled"}[10m]))
        / sum by (action) (rate(nodegate_aws_calls_total[10m])) > 0.1
      for: 15m
      labels:
        severity: warning
    - alert: NodegateStatusStale
      annotations:
        runbook_url: https://github.com/nodegate/nodegate/blob/main/docs/runbooks.md#nodegatestatusstale
        summary: 'Node classes or groups cannot be refreshed: {{ $value }} with the
          reason {{ $labels.reason }}.'
      expr: |-
        count by (reason) (
          nodegate_nodeclass_condition{type="Synced", status="False"}
          or nodegate_nodegroup_condition{type="Synced", status="False", reason!="Paused"}
        )
      for: 15m
      labels:
        severity: warning
  - name: nodegate.nodes
    rules:
    - alert: NodegateNodeClassNotReady
      annotations:
        runbook_url: https://github.com/nodegate/nodegate/blob/main/docs/runbooks.md#nodegatenodeclassnotready
        summary: '{{ $labels.kind }} {{ $labels.name }} cannot launch nodes.'
      expr: max by (kind, name) (nodegate_nodeclass_condition{type="Ready", status="False"})
      for: 15m
      labels:
        severity: warning
    - alert: NodegateAMIDeprecating
      annotations:
        runbook_url: https://github.com/nodegate/nodegate/blob/main/docs/runbooks.md#nodegateamideprecating
        summary: '{{ $labels.kind }} {{ $labels.name }} selects an AMI that is deprecated
          within 14 days.'
      expr: min by (kind, name) (nodegate_ami_deprecation_timestamp_seconds) - time()
        > 0 < 14 * 86400
      for: 1h
      labels:
        severity: info
    - alert: NodegateAMIDeprecated
      annotations:
        runbook_url: https://github.com/nodegate/nodegate/blob/main/docs/runbooks.md#nodegateamideprecated
        summary: '{{ $labels.kind }} {{ $labels.name }} selects a deprecated AMI.'
      expr: max by (kind, name) (nodegate_ami_deprecated) == 1
      for: 1h
      labels:
        severity: warning
    - alert: NodegateNodeGroupNotReady
      annotations:
        runbook_url: https://github.com/nodegate/nodegate/blob/main/docs/runbooks.md#nodegatenodegroupnotready
        summary: The node group {{ $labels.name }} lacks ready nodes.
      expr: max by (kind, name) (nodegate_nodegroup_condition{type="Ready", status="False",
        reason!~"ScalingUp|NodesStarting|NodesDraining|Deleting"})
      for: 15m
      labels:
        severity: warning
    - alert: NodegateFleetUnhealthy
      annotations:
        runbook_url: https://github.com/nodegate/nodegate/blob/main/docs/runbooks.md#nodegatefleetunhealthy
        summary: Too many of the cluster's nodes are unready.
      expr: max(nodegate_fleet_condition{type="Healthy", status="False"})
      for: 5m
      labels:
        severity: critical
