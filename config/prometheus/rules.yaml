apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: nodegate
  namespace: nodegate-system
# No alert keeps a pod's labels, nor one object's reason, or a new leader or a new reason would restart its wait.
spec:
  groups:
    - name: nodegate.service
      rules:
        - alert: NodegateDown
          expr: absent(up{job="nodegate"} == 1)
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: "No nodegate replica answers Prometheus. Spec changes to guarded objects may be refused."
            runbook_url: https://github.com/nodegate/nodegate/blob/main/docs/runbooks.md#nodegatedown
        - alert: NodegateNoLeader
          expr: sum(nodegate_leader) == 0
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: "No replica leads the controllers, so status and the alerts that rest on it are stale."
            runbook_url: https://github.com/nodegate/nodegate/blob/main/docs/runbooks.md#nodegatenoleader
        - alert: NodegateWebhookCallsFailing
          expr: sum(rate(apiserver_admission_webhook_rejection_count{name=~".+\\.nodegate\\.io", error_type="calling_webhook_error"}[5m])) > 0
          for: 10m
          labels: {severity: critical}
          annotations:
            summary: "The API server refuses changes because its calls to nodegate fail."
            runbook_url: https://github.com/nodegate/nodegate/blob/main/docs/runbooks.md#nodegatewebhookcallsfailing
        - alert: NodegateAdmissionErrors
          expr: |-
            sum by (webhook) (rate(nodegate_admission_requests_total{verdict="error"}[10m]))
            / sum by (webhook) (rate(nodegate_admission_requests_total[10m])) > 0.05
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.webhook }} gives no verdict on {{ $value | humanizePercentage }} of its requests."
            runbook_url: https://github.com/nodegate/nodegate/blob/main/docs/runbooks.md#nodegateadmissionerrors
        - alert: NodegateAdmissionSlow
          expr: histogram_quantile(0.99, sum by (webhook, le) (rate(nodegate_admission_duration_seconds_bucket{webhook!="/advise-rollout"}[10m]))) > 1
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.webhook }} takes over a second at the 99th percentile. Its timeout is five."
            runbook_url: https://github.com/nodegate/nodegate/blob/main/docs/runbooks.md#nodegateadmissionslow
        - alert: NodegateReconcileErrors
          expr: |-
            sum by (controller) (rate(controller_runtime_reconcile_errors_total{job="nodegate"}[20m]))
            / sum by (controller) (rate(controller_runtime_reconcile_total{job="nodegate"}[20m])) > 0.5
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: "Most reconciles of the controller {{ $labels.controller }} fail."
            runbook_url: https://github.com/nodegate/nodegate/blob/main/docs/runbooks.md#nodegatereconcileerrors
    - name: nodegate.certificate
      rules:
        - alert: NodegateCertificateExpiring
          expr: min(nodegate_certificate_expiration_timestamp_seconds > 0) - time() < 14 * 86400
          for: 1h
          labels: {severity: warning}
          annotations:
            summary: "A replica serves a certificate that has less than 14 days left."
            runbook_url: https://github.com/nodegate/nodegate/blob/main/docs/runbooks.md#nodegatecertificateexpiring
        - alert: NodegateCertificateUnusable
          expr: min(nodegate_certificate_expiration_timestamp_seconds) < time()
          for: 10m
          labels: {severity: critical}
          annotations:
            summary: "A replica has no certificate, or an expired one, and cannot serve admission."
            runbook_url: https://github.com/nodegate/nodegate/blob/main/docs/runbooks.md#nodegatecertificateunusable
        - alert: NodegateCertificateNotRenewing
          expr: min(nodegate_certificate_ready) == 0 or max(nodegate_certificate_reload_failing) == 1
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: "cert-manager's Certificate is not ready, or a replica cannot load the new pair."
            runbook_url: https://github.com/nodegate/nodegate/blob/main/docs/runbooks.md#nodegatecertificatenotrenewing
    - name: nodegate.aws
      rules:
        - alert: NodegateAWSThrottled
          expr: |-
            sum by (action) (rate(nodegate_aws_calls_total{outcome="Throttled"}[10m]))
            / sum by (action) (rate(nodegate_aws_calls_total[10m])) > 0.1
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: "AWS throttles {{ $value | humanizePercentage }} of the calls to {{ $labels.action }}. Real launches share that limit."
            runbook_url: https://github.com/nodegate/nodegate/blob/main/docs/runbooks.md#nodegateawsthrottled
        - alert: NodegateStatusStale
          expr: |-
            count by (reason) (
              nodegate_nodeclass_condition{type="Synced", status="False"}
              or nodegate_nodegroup_condition{type="Synced", status="False", reason!="Paused"}
            )
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: "Node classes or groups cannot be refreshed: {{ $value }} with the reason {{ $labels.reason }}."
            runbook_url: https://github.com/nodegate/nodegate/blob/main/docs/runbooks.md#nodegatestatusstale
    - name: nodegate.nodes
      rules:
        - alert: NodegateNodeClassNotReady
          expr: max by (kind, name) (nodegate_nodeclass_condition{type="Ready", status="False"})
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.kind }} {{ $labels.name }} cannot launch nodes."
            runbook_url: https://github.com/nodegate/nodegate/blob/main/docs/runbooks.md#nodegatenodeclassnotready
        - alert: NodegateAMIDeprecating
          expr: min by (kind, name) (nodegate_ami_deprecation_timestamp_seconds) - time() > 0 < 14 * 86400
          for: 1h
          labels: {severity: info}
          annotations:
            summary: "{{ $labels.kind }} {{ $labels.name }} selects an AMI that is deprecated within 14 days."
            runbook_url: https://github.com/nodegate/nodegate/blob/main/docs/runbooks.md#nodegateamideprecating
        - alert: NodegateAMIDeprecated
          expr: max by (kind, name) (nodegate_ami_deprecated) == 1
          for: 1h
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.kind }} {{ $labels.name }} selects a deprecated AMI."
            runbook_url: https://github.com/nodegate/nodegate/blob/main/docs/runbooks.md#nodegateamideprecated
        - alert: NodegateNodeGroupNotReady
          expr: max by (kind, name) (nodegate_nodegroup_condition{type="Ready", status="False", reason!~"ScalingUp|NodesStarting|NodesDraining|Deleting"})
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: "The node group {{ $labels.name }} lacks ready nodes."
            runbook_url: https://github.com/nodegate/nodegate/blob/main/docs/runbooks.md#nodegatenodegroupnotready
        - alert: NodegateFleetUnhealthy
          expr: max(nodegate_fleet_condition{type="Healthy", status="False"})
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: "Too many of the cluster's nodes are unready."
            runbook_url: https://github.com/nodegate/nodegate/blob/main/docs/runbooks.md#nodegatefleetunhealthy
