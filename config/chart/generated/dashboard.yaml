apiVersion: v1
data:
  nodegate.json: |
    {
      "uid": "nodegate",
      "title": "nodegate",
      "tags": ["nodegate"],
      "schemaVersion": 39,
      "time": {"from": "now-6h", "to": "now"},
      "refresh": "1m",
      "templating": {"list": [{"name": "datasource", "label": "Data source", "type": "datasource", "query": "prometheus"}]},
      "panels": [
        {"id": 1, "type": "row", "title": "Overview", "gridPos": {"x": 0, "y": 0, "w": 24, "h": 1}},
        {
          "id": 2, "type": "stat", "title": "Replicas up", "gridPos": {"x": 0, "y": 1, "w": 4, "h": 4},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {"refId": "A", "expr": "sum(up{job=\"nodegate\"}) or vector(0)", "instant": true}
          ],
          "fieldConfig": {"defaults": {"unit": "none", "thresholds": {"mode": "absolute", "steps": [{"color": "red", "value": null}, {"color": "orange", "value": 1}, {"color": "green", "value": 2}]}}}
        },
        {
          "id": 3, "type": "stat", "title": "Leaders", "gridPos": {"x": 4, "y": 1, "w": 4, "h": 4},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {"refId": "A", "expr": "sum(nodegate_leader)", "instant": true}
          ],
          "fieldConfig": {"defaults": {"unit": "none", "thresholds": {"mode": "absolute", "steps": [{"color": "red", "value": null}, {"color": "green", "value": 1}]}}}
        },
        {
          "id": 4, "type": "stat", "title": "Certificate left", "gridPos": {"x": 8, "y": 1, "w": 4, "h": 4},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {"refId": "A", "expr": "clamp_min(min(nodegate_certificate_expiration_timestamp_seconds) - time(), 0)", "instant": true}
          ],
          "fieldConfig": {"defaults": {"unit": "s", "thresholds": {"mode": "absolute", "steps": [{"color": "red", "value": null}, {"color": "green", "value": 1209600}]}}}
        },
        {
          "id": 5, "type": "stat", "title": "Classes not ready", "gridPos": {"x": 12, "y": 1, "w": 4, "h": 4},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {"refId": "A", "expr": "count(nodegate_nodeclass_condition{type=\"Ready\", status!=\"True\"}) or 0 * sum(nodegate_leader == 1)", "instant": true}
          ],
          "fieldConfig": {"defaults": {"unit": "none", "thresholds": {"mode": "absolute", "steps": [{"color": "green", "value": null}, {"color": "red", "value": 1}]}}}
        },
        {
          "id": 6, "type": "stat", "title": "Groups in trouble", "gridPos": {"x": 16, "y": 1, "w": 4, "h": 4},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {"refId": "A", "expr": "count(nodegate_nodegroup_condition{type=\"Ready\", status!=\"True\", reason!~\"ScalingUp|NodesStarting|NodesDraining|Deleting\"}) or 0 * sum(nodegate_leader == 1)", "instant": true}
          ],
          "fieldConfig": {"defaults": {"unit": "none", "thresholds": {"mode": "absolute", "steps": [{"color": "green", "value": null}, {"color": "red", "value": 1}]}}}
        },
        {
          "id": 7, "type": "stat", "title": "Deprecated AMIs", "gridPos": {"x": 20, "y": 1, "w": 4, "h": 4},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {"refId": "A", "expr": "count(max by (ami) (nodegate_ami_deprecated) == 1) or 0 * sum(nodegate_leader == 1)", "instant": true}
          ],
          "fieldConfig": {"defaults": {"unit": "none", "thresholds": {"mode": "absolute", "steps": [{"color": "green", "value": null}, {"color": "orange", "value": 1}]}}}
        },
        {"id": 8, "type": "row", "title": "Admission", "gridPos": {"x": 0, "y": 5, "w": 24, "h": 1}},
        {
          "id": 9, "type": "timeseries", "title": "Requests by verdict", "gridPos": {"x": 0, "y": 6, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {"refId": "A", "expr": "sum by (verdict) (rate(nodegate_admission_requests_total[$__rate_interval]))", "legendFormat": "{{verdict}}"}
          ],
          "fieldConfig": {"defaults": {"unit": "reqps", "min": 0}}
        },
        {
          "id": 10, "type": "timeseries", "title": "Findings by rule", "gridPos": {"x": 8, "y": 6, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {"refId": "A", "expr": "sum by (rule, severity) (rate(nodegate_admission_findings_total[$__rate_interval]))", "legendFormat": "{{rule}} ({{severity}})"}
          ],
          "fieldConfig": {"defaults": {"unit": "ops", "min": 0}}
        },
        {
          "id": 11, "type": "timeseries", "title": "Latency", "gridPos": {"x": 16, "y": 6, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {"refId": "A", "expr": "histogram_quantile(0.5, sum by (le) (rate(nodegate_admission_duration_seconds_bucket{webhook!=\"/advise-rollout\"}[$__rate_interval])))", "legendFormat": "median"},
            {"refId": "B", "expr": "histogram_quantile(0.99, sum by (le) (rate(nodegate_admission_duration_seconds_bucket{webhook!=\"/advise-rollout\"}[$__rate_interval])))", "legendFormat": "p99"},
            {"refId": "C", "expr": "histogram_quantile(0.99, sum by (le) (rate(nodegate_admission_duration_seconds_bucket{webhook=\"/advise-rollout\"}[$__rate_interval])))", "legendFormat": "p99 of rollout warnings"}
          ],
          "fieldConfig": {"defaults": {"unit": "s", "min": 0}}
        },
        {"id": 12, "type": "row", "title": "AWS", "gridPos": {"x": 0, "y": 14, "w": 24, "h": 1}},
        {
          "id": 13, "type": "timeseries", "title": "Calls", "gridPos": {"x": 0, "y": 15, "w": 12, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {"refId": "A", "expr": "sum by (action) (rate(nodegate_aws_calls_total[$__rate_interval]))", "legendFormat": "{{action}}"}
          ],
          "fieldConfig": {"defaults": {"unit": "reqps", "min": 0}}
        },
        {
          "id": 14, "type": "timeseries", "title": "Throttles and failures", "gridPos": {"x": 12, "y": 15, "w": 12, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {"refId": "A", "expr": "sum by (action, outcome) (rate(nodegate_aws_calls_total{outcome!~\"Success|NotFound|DryRun\"}[$__rate_interval]))", "legendFormat": "{{action}}: {{outcome}}"}
          ],
          "fieldConfig": {"defaults": {"unit": "reqps", "min": 0}}
        },
        {"id": 15, "type": "row", "title": "Node classes", "gridPos": {"x": 0, "y": 23, "w": 24, "h": 1}},
        {
          "id": 16, "type": "table", "title": "Not ready", "gridPos": {"x": 0, "y": 24, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {"refId": "A", "expr": "max by (kind, name, reason) (nodegate_nodeclass_condition{type=\"Ready\", status!=\"True\"})", "instant": true, "format": "table"}
          ],
          "transformations": [{"id": "organize", "options": {"excludeByName": {"Time": true, "Value": true}}}]
        },
        {
          "id": 17, "type": "table", "title": "First AMI deprecation", "gridPos": {"x": 8, "y": 24, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {"refId": "A", "expr": "sort(min by (kind, name) (nodegate_ami_deprecation_timestamp_seconds) * 1000)", "instant": true, "format": "table"}
          ],
          "transformations": [{"id": "organize", "options": {"excludeByName": {"Time": true, "Value": false}}}],
          "fieldConfig": {"defaults": {"unit": "dateTimeFromNow"}}
        },
        {
          "id": 18, "type": "timeseries", "title": "Nodes on an AMI no longer selected", "gridPos": {"x": 16, "y": 24, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {"refId": "A", "expr": "max by (name) (nodegate_ami_outdated_nodes)", "legendFormat": "{{name}}"}
          ],
          "fieldConfig": {"defaults": {"unit": "none", "min": 0}}
        },
        {"id": 19, "type": "row", "title": "Node groups", "gridPos": {"x": 0, "y": 32, "w": 24, "h": 1}},
        {
          "id": 20, "type": "table", "title": "Not ready", "gridPos": {"x": 0, "y": 33, "w": 6, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {"refId": "A", "expr": "max by (kind, name, reason) (nodegate_nodegroup_condition{type=\"Ready\", status!=\"True\"})", "instant": true, "format": "table"}
          ],
          "transformations": [{"id": "organize", "options": {"excludeByName": {"Time": true, "Value": true}}}]
        },
        {
          "id": 21, "type": "timeseries", "title": "This cluster's nodes", "gridPos": {"x": 6, "y": 33, "w": 6, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {"refId": "A", "expr": "max by (state) (nodegate_fleet_nodes)", "legendFormat": "{{state}}"}
          ],
          "fieldConfig": {"defaults": {"unit": "none", "min": 0}}
        },
        {
          "id": 22, "type": "timeseries", "title": "Ready nodes short of target", "gridPos": {"x": 12, "y": 33, "w": 6, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {"refId": "A", "expr": "max by (name) (nodegate_nodegroup_target_nodes) - max by (name) (nodegate_nodegroup_nodes{state=\"ready\"}) > 0", "legendFormat": "{{name}}"}
          ],
          "fieldConfig": {"defaults": {"unit": "none", "min": 0}}
        },
        {
          "id": 23, "type": "timeseries", "title": "Scale-up failures in an hour", "gridPos": {"x": 18, "y": 33, "w": 6, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {"refId": "A", "expr": "sum by (reason) (increase(nodegate_nodegroup_scale_up_failures_total[1h]))", "legendFormat": "{{reason}}"}
          ],
          "fieldConfig": {"defaults": {"unit": "none", "min": 0}}
        },
        {"id": 24, "type": "row", "title": "Process", "gridPos": {"x": 0, "y": 41, "w": 24, "h": 1}},
        {
          "id": 25, "type": "timeseries", "title": "Memory", "gridPos": {"x": 0, "y": 42, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {"refId": "A", "expr": "process_resident_memory_bytes{job=\"nodegate\"}", "legendFormat": "{{pod}}"}
          ],
          "fieldConfig": {"defaults": {"unit": "bytes", "min": 0}}
        },
        {
          "id": 26, "type": "timeseries", "title": "Goroutines", "gridPos": {"x": 8, "y": 42, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {"refId": "A", "expr": "go_goroutines{job=\"nodegate\"}", "legendFormat": "{{pod}}"}
          ],
          "fieldConfig": {"defaults": {"unit": "none", "min": 0}}
        },
        {
          "id": 27, "type": "timeseries", "title": "Reconcile errors", "gridPos": {"x": 16, "y": 42, "w": 8, "h": 8},
          "datasource": {"type": "prometheus", "uid": "${datasource}"},
          "targets": [
            {"refId": "A", "expr": "sum by (controller) (rate(controller_runtime_reconcile_errors_total{job=\"nodegate\"}[$__rate_interval]))", "legendFormat": "{{controller}}"}
          ],
          "fieldConfig": {"defaults": {"unit": "ops", "min": 0}}
        }
      ]
    }
kind: ConfigMap
metadata:
  labels:
    app.kubernetes.io/name: nodegate
    grafana_dashboard: "1"
  name: nodegate-dashboard
  namespace: nodegate-system
