# promtool's tests of config/prometheus/rules.yaml, run by make test-alerts. Samples are a minute apart.
# Each test lists every alert that fires, so it also shows that the others are quiet.
rule_files: [rules.yaml]

tests:
  - name: one replica is enough, and none is an outage
    interval: 1m
    input_series:
      - {series: 'up{job="nodegate", pod="a"}', values: 0x60}
      - {series: 'up{job="nodegate", pod="b"}', values: 1x20 0x40}
    promql_expr_test:
      - {expr: &firing 'sum without (alertstate, severity) (ALERTS{alertstate="firing"})', eval_time: 24m, exp_samples: []}
      - expr: *firing
        eval_time: 27m
        exp_samples:
          - {labels: '{alertname="NodegateDown"}', value: 1}

  - name: a scrape that was never set up is an outage too
    interval: 1m
    input_series:
      - {series: 'up{job="other"}', values: 1x60}
    promql_expr_test:
      - expr: *firing
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="NodegateDown"}', value: 1}

  - name: a handover is no loss of the leader
    interval: 1m
    input_series:
      - {series: 'up{job="nodegate", pod="a"}', values: 1x200}
      - {series: 'nodegate_leader{pod="a"}', values: 1x5 0x60}
      - {series: 'nodegate_leader{pod="b"}', values: 0x7 1x20 0x40}
    promql_expr_test:
      - {expr: *firing, eval_time: 25m, exp_samples: []}
      - expr: *firing
        eval_time: 41m
        exp_samples:
          - {labels: '{alertname="NodegateNoLeader"}', value: 1}

  - name: denials and other projects' webhooks are no failed calls
    interval: 1m
    input_series:
      - {series: 'up{job="nodegate", pod="a"}', values: 1x200}
      - {series: 'apiserver_admission_webhook_rejection_count{name="cluster.validate.nodegate.io", error_type="no_error"}', values: 0+5x60}
      - {series: 'apiserver_admission_webhook_rejection_count{name="other.example", error_type="calling_webhook_error"}', values: 0+5x60}
      - {series: 'apiserver_admission_webhook_rejection_count{name="cluster.validate.nodegate.io", error_type="calling_webhook_error"}', values: 0x20 1+1x40}
    promql_expr_test:
      - {expr: *firing, eval_time: 20m, exp_samples: []}
      - expr: *firing
        eval_time: 35m
        exp_samples:
          - {labels: '{alertname="NodegateWebhookCallsFailing"}', value: 1}

  - name: errors count, and denials do not
    interval: 1m
    input_series:
      - {series: 'up{job="nodegate", pod="a"}', values: 1x200}
      - {series: 'nodegate_admission_requests_total{webhook="/a", verdict="allow"}', values: 0+9x60}
      - {series: 'nodegate_admission_requests_total{webhook="/a", verdict="error"}', values: 0+1x60}
      - {series: 'nodegate_admission_requests_total{webhook="/b", verdict="deny"}', values: 0+99x60}
      - {series: 'nodegate_admission_requests_total{webhook="/b", verdict="error"}', values: 0+1x60}
    promql_expr_test:
      - {expr: *firing, eval_time: 10m, exp_samples: []}
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="NodegateAdmissionErrors", webhook="/a"}', value: 1}

  - name: only rollout warnings may be slow
    interval: 1m
    input_series:
      - {series: 'up{job="nodegate", pod="a"}', values: 1x200}
      - {series: 'nodegate_admission_duration_seconds_bucket{webhook="/slow", le="1"}', values: 0+9x60}
      - {series: 'nodegate_admission_duration_seconds_bucket{webhook="/slow", le="5"}', values: 0+10x60}
      - {series: 'nodegate_admission_duration_seconds_bucket{webhook="/slow", le="+Inf"}', values: 0+10x60}
      - {series: 'nodegate_admission_duration_seconds_bucket{webhook="/quick", le="1"}', values: 0+10x60}
      - {series: 'nodegate_admission_duration_seconds_bucket{webhook="/quick", le="5"}', values: 0+10x60}
      - {series: 'nodegate_admission_duration_seconds_bucket{webhook="/quick", le="+Inf"}', values: 0+10x60}
      - {series: 'nodegate_admission_duration_seconds_bucket{webhook="/advise-rollout", le="1"}', values: 0x60}
      - {series: 'nodegate_admission_duration_seconds_bucket{webhook="/advise-rollout", le="5"}', values: 0+10x60}
      - {series: 'nodegate_admission_duration_seconds_bucket{webhook="/advise-rollout", le="+Inf"}', values: 0+10x60}
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="NodegateAdmissionSlow", webhook="/slow"}', value: 1}

  - name: a few failed reconciles, or another operator's, are let pass
    interval: 1m
    input_series:
      - {series: 'up{job="nodegate", pod="a"}', values: 1x200}
      - {series: 'controller_runtime_reconcile_errors_total{job="nodegate", controller="fleet"}', values: 0+9x60}
      - {series: 'controller_runtime_reconcile_total{job="nodegate", controller="fleet"}', values: 0+10x60}
      - {series: 'controller_runtime_reconcile_errors_total{job="nodegate", controller="policy"}', values: 0+1x60}
      - {series: 'controller_runtime_reconcile_total{job="nodegate", controller="policy"}', values: 0+10x60}
      - {series: 'controller_runtime_reconcile_errors_total{job="other", controller="other"}', values: 0+9x60}
      - {series: 'controller_runtime_reconcile_total{job="other", controller="other"}', values: 0+10x60}
    promql_expr_test:
      - {expr: *firing, eval_time: 20m, exp_samples: []}
      - expr: *firing
        eval_time: 35m
        exp_samples:
          - {labels: '{alertname="NodegateReconcileErrors", controller="fleet"}', value: 1}

  - name: one replica keeps a certificate that enters its last 14 days
    interval: 1m
    input_series:
      - {series: 'up{job="nodegate", pod="a"}', values: 1x200}
      - {series: 'nodegate_certificate_expiration_timestamp_seconds{pod="a"}', values: 7776000x200}
      - {series: 'nodegate_certificate_expiration_timestamp_seconds{pod="b"}', values: 1213200x200}
    promql_expr_test:
      - {expr: *firing, eval_time: 110m, exp_samples: []}
      - expr: *firing
        eval_time: 125m
        exp_samples:
          - {labels: '{alertname="NodegateCertificateExpiring"}', value: 1}

  - name: a replica never gets a certificate
    interval: 1m
    input_series:
      - {series: 'up{job="nodegate", pod="a"}', values: 1x200}
      - {series: 'nodegate_certificate_expiration_timestamp_seconds{pod="a"}', values: 7776000x200}
      - {series: 'nodegate_certificate_expiration_timestamp_seconds{pod="b"}', values: 0x200}
    promql_expr_test:
      - {expr: *firing, eval_time: 5m, exp_samples: []}
      - expr: *firing
        eval_time: 90m
        exp_samples:
          - {labels: '{alertname="NodegateCertificateUnusable"}', value: 1}

  - name: a certificate expires
    interval: 1m
    input_series:
      - {series: 'up{job="nodegate", pod="a"}', values: 1x200}
      - {series: 'nodegate_certificate_expiration_timestamp_seconds{pod="a"}', values: 600x60}
    promql_expr_test:
      - {expr: *firing, eval_time: 15m, exp_samples: []}
      - expr: *firing
        eval_time: 25m
        exp_samples:
          - {labels: '{alertname="NodegateCertificateUnusable"}', value: 1}

  - name: a renewal fails at cert-manager, and later at a replica
    interval: 1m
    input_series:
      - {series: 'up{job="nodegate", pod="a"}', values: 1x200}
      - {series: 'nodegate_certificate_ready{pod="a"}', values: 0x40 1x100}
      - {series: 'nodegate_certificate_reload_failing{pod="a"}', values: 0x60 1x80}
    promql_expr_test:
      - expr: *firing
        eval_time: 35m
        exp_samples:
          - {labels: '{alertname="NodegateCertificateNotRenewing"}', value: 1}
      - {expr: *firing, eval_time: 55m, exp_samples: []}
      - expr: *firing
        eval_time: 95m
        exp_samples:
          - {labels: '{alertname="NodegateCertificateNotRenewing"}', value: 1}

  - name: a rare throttle is let pass
    interval: 1m
    input_series:
      - {series: 'up{job="nodegate", pod="a"}', values: 1x200}
      - {series: 'nodegate_aws_calls_total{action="DescribeImages", outcome="Success"}', values: 0+3x60}
      - {series: 'nodegate_aws_calls_total{action="DescribeImages", outcome="Throttled"}', values: 0+1x60}
      - {series: 'nodegate_aws_calls_total{action="GetRole", outcome="Success"}', values: 0+99x60}
      - {series: 'nodegate_aws_calls_total{action="GetRole", outcome="Throttled"}', values: 0+1x60}
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="NodegateAWSThrottled", action="DescribeImages"}', value: 1}

  - name: an AWS fault is one alert, and a pause is none
    interval: 1m
    input_series:
      - {series: 'up{job="nodegate", pod="a"}', values: 1x200}
      - {series: 'nodegate_nodeclass_condition{kind="LaunchClass", name="a", type="Synced", status="False", reason="AccessDenied"}', values: 1x60}
      - {series: 'nodegate_nodeclass_condition{kind="LaunchClass", name="a", type="Ready", status="Unknown", reason="AccessDenied"}', values: 1x60}
      - {series: 'nodegate_nodegroup_condition{kind="NodePool", name="a", type="Synced", status="False", reason="AccessDenied"}', values: 1x60}
      - {series: 'nodegate_nodegroup_condition{kind="NodePool", name="b", type="Synced", status="False", reason="Paused"}', values: 1x60}
    promql_expr_test:
      - {expr: *firing, eval_time: 10m, exp_samples: []}
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="NodegateStatusStale", reason="AccessDenied"}', value: 1}

  - name: a new reason and a new leader do not restart the wait
    interval: 1m
    input_series:
      - {series: 'up{job="nodegate", pod="a"}', values: 1x200}
      - {series: 'nodegate_nodeclass_condition{kind="LaunchClass", name="gpu", type="Ready", status="False", reason="AMINotFound", pod="a"}', values: 1x9 stale}
      - {series: 'nodegate_nodeclass_condition{kind="LaunchClass", name="gpu", type="Ready", status="False", reason="SubnetsNotFound", pod="b"}', values: _x10 1x50}
      - {series: 'nodegate_nodeclass_condition{kind="LaunchClass", name="fine", type="Ready", status="True", reason="Ready"}', values: 1x60}
    promql_expr_test:
      - {expr: *firing, eval_time: 14m, exp_samples: []}
      - expr: *firing
        eval_time: 16m
        exp_samples:
          - {labels: '{alertname="NodegateNodeClassNotReady", kind="LaunchClass", name="gpu"}', value: 1}

  - name: an AMI is announced, and then deprecated
    interval: 1m
    input_series:
      - {series: 'up{job="nodegate", pod="a"}', values: 1x200}
      - {series: 'nodegate_ami_deprecation_timestamp_seconds{kind="LaunchClass", name="a", ami="ami-1"}', values: 5400x200}
      - {series: 'nodegate_ami_deprecated{kind="LaunchClass", name="a", ami="ami-1"}', values: 0x89 1x110}
      - {series: 'nodegate_ami_deprecation_timestamp_seconds{kind="LaunchClass", name="b", ami="ami-2"}', values: 1296000x200}
      - {series: 'nodegate_ami_deprecated{kind="LaunchClass", name="b", ami="ami-2"}', values: 0x200}
    promql_expr_test:
      - expr: *firing
        eval_time: 70m
        exp_samples:
          - {labels: '{alertname="NodegateAMIDeprecating", kind="LaunchClass", name="a"}', value: 1}
      - expr: *firing
        eval_time: 160m
        exp_samples:
          - {labels: '{alertname="NodegateAMIDeprecated", kind="LaunchClass", name="a"}', value: 1}

  - name: a group that is only changing is let pass
    interval: 1m
    input_series:
      - {series: 'up{job="nodegate", pod="a"}', values: 1x200}
      - {series: 'nodegate_nodegroup_condition{kind="NodePool", name="a", type="Ready", status="False", reason="ScalingUp"}', values: 1x60}
      - {series: 'nodegate_nodegroup_condition{kind="NodePool", name="b", type="Ready", status="False", reason="NodesStarting"}', values: 1x60}
      - {series: 'nodegate_nodegroup_condition{kind="NodePool", name="c", type="Ready", status="False", reason="Deleting"}', values: 1x60}
      - {series: 'nodegate_nodegroup_condition{kind="NodePool", name="d", type="Ready", status="False", reason="NodesNeverRegistered"}', values: 1x60}
    promql_expr_test:
      - {expr: *firing, eval_time: 10m, exp_samples: []}
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="NodegateNodeGroupNotReady", kind="NodePool", name="d"}', value: 1}

  - name: the fleet turns unhealthy
    interval: 1m
    input_series:
      - {series: 'up{job="nodegate", pod="a"}', values: 1x200}
      - {series: 'nodegate_fleet_condition{type="Ready", status="False"}', values: 1x60}
      - {series: 'nodegate_fleet_condition{type="Healthy", status="False"}', values: _x10 1x50}
    promql_expr_test:
      - {expr: *firing, eval_time: 12m, exp_samples: []}
      - expr: *firing
        eval_time: 16m
        exp_samples:
          - {labels: '{alertname="NodegateFleetUnhealthy"}', value: 1}
