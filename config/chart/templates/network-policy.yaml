{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "nodegate.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: nodegate
  policyTypes: [Ingress]
  ingress:
    - ports:
        - {port: {{ .Values.ports.webhook }}, protocol: TCP}
    {{- with .Values.networkPolicy.metricsFrom }}
    - from:
        {{- toYaml . | nindent 8 }}
      ports:
        - {port: {{ $.Values.ports.metrics }}, protocol: TCP}
    {{- end }}
{{- end }}
