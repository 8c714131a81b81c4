{{/* Names are fixed: the webhooks are cluster-wide, so a cluster holds one release. */}}
{{- define "nodegate.metadata" -}}
name: nodegate-controller-manager
namespace: {{ .Release.Namespace | quote }}
labels:
  app.kubernetes.io/name: nodegate
{{- end }}

{{- define "nodegate.image" -}}
{{- $repository := required "set image.repository to where you pushed nodegate's image; see docs/install.md" .Values.image.repository }}
{{- if .Values.image.digest }}
{{- printf "%s@%s" $repository .Values.image.digest }}
{{- else }}
{{- printf "%s:%s" $repository (.Values.image.tag | default .Chart.AppVersion) }}
{{- end }}
{{- end }}

{{/* Moves a generated manifest into the release's namespace. Takes (list TEXT NAMESPACE). */}}
{{- define "nodegate.relocate" -}}
{{- $text := first . | replace "nodegate-system" "@NAMESPACE@" }}
{{- $text | replace "namespace: @NAMESPACE@" (printf "namespace: %q" (last .)) | replace "@NAMESPACE@" (last .) }}
{{- end }}
