{{- /* `make manifests` writes generated/ from kustomize's output. Read as files, the manifests need no escaping. */}}
{{- range $path, $_ := .Files.Glob "generated/core/*" }}
---
{{ include "nodegate.relocate" (list ($.Files.Get $path) $.Release.Namespace) }}
{{- end }}
