{{- if .Values.monitoring.enabled }}
{{- range $path, $_ := .Files.Glob "generated/monitoring/*" }}
{{- $object := include "nodegate.relocate" (list ($.Files.Get $path) $.Release.Namespace) | fromYaml }}
---
{{ merge $object (dict "metadata" (dict "labels" (deepCopy ($.Values.monitoring.labels | default dict)))) | toYaml }}
{{- end }}
{{- end }}
{{- if .Values.dashboard.enabled }}
---
{{ include "nodegate.relocate" (list (.Files.Get "generated/dashboard.yaml") .Release.Namespace) }}
{{- end }}
