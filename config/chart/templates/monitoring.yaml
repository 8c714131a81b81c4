{{- if .Values.monitoring.enabled }}
{{- range $path, $_ := .Files.Glob "generated/monitoring/*" }}
{{- $object := include "nodegate.relocate" (list ($.Files.Get $path) $.Release.Namespace) | fromYaml }}
---
{{ merge $object (dict "metadata" (dict "labels" (deepCopy ($.Values.monitoring.labels | default dict)))) | toYaml }}
{{- end }}
{{- end }}
{{- if .Values.dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: nodegate-dashboard
  namespace: {{ .Release.Namespace | quote }}
  labels:
    app.kubernetes.io/name: nodegate
    grafana_dashboard: "1"
data:
  {{- (.Files.Glob "generated/*.json").AsConfig | nindent 2 }}
{{- end }}
