{{- if and .Values.launchCheck.roleARN (not .Values.launchCheck.enabled) }}
{{- fail "launchCheck.roleARN does nothing without launchCheck.enabled" }}
{{- end }}
{{- if ne (values .Values.ports | toStrings | uniq | len) 3 }}
{{- fail "ports.webhook, ports.metrics and ports.health must differ" }}
{{- end }}
{{- $podAnnotations := deepCopy (.Values.podAnnotations | default dict) }}
{{- /* IRSA is set up when a pod is created, so a new role needs new pods. */}}
{{- with .Values.aws.roleARN }}
{{- $_ := set $podAnnotations "nodegate.io/role-arn" . }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "nodegate.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    type: RollingUpdate
    {{- if .Values.hostNetwork }}
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
    {{- else }}
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
    {{- end }}
  selector:
    matchLabels:
      app.kubernetes.io/name: nodegate
  template:
    metadata:
      labels:
        {{- merge (dict "app.kubernetes.io/name" "nodegate") (.Values.podLabels | default dict) | toYaml | nindent 8 }}
      {{- with $podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: nodegate-controller-manager
      terminationGracePeriodSeconds: 45
      {{- if .Values.hostNetwork }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- end }}
      {{- range $field := list "priorityClassName" "imagePullSecrets" "nodeSelector" "tolerations" "affinity" "topologySpreadConstraints" }}
      {{- with get $.Values $field }}
      {{- dict $field . | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: manager
          image: {{ include "nodegate.image" . | quote }}
          {{- with .Values.image.pullPolicy }}
          imagePullPolicy: {{ . }}
          {{- end }}
          args:
            - manager
            - --leader-elect
            - --health-probe-bind-address=:{{ .Values.ports.health }}
            - --metrics-bind-address=:{{ .Values.ports.metrics }}
            - --webhook-port={{ .Values.ports.webhook }}
            - --webhook-cert-path=/etc/nodegate/certs
            - --webhook-certificate=$(POD_NAMESPACE)/nodegate-serving-cert
            - --shutdown-delay=10s
            {{- with .Values.clusterName }}
            - {{ printf "--cluster-name=%s" . | quote }}
            {{- end }}
            {{- if .Values.launchCheck.enabled }}
            - --launch-check
            {{- end }}
            {{- with .Values.launchCheck.roleARN }}
            - {{ printf "--launch-role-arn=%s" . | quote }}
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env:
            - name: POD_NAMESPACE
              valueFrom:
                fieldRef: {apiVersion: v1, fieldPath: metadata.namespace}
            {{- with .Values.aws.region }}
            - {name: AWS_REGION, value: {{ quote . }}}
            {{- end }}
            {{- with .Values.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - {name: webhook, containerPort: {{ .Values.ports.webhook }}, protocol: TCP}
            - {name: metrics, containerPort: {{ .Values.ports.metrics }}, protocol: TCP}
            - {name: health, containerPort: {{ .Values.ports.health }}, protocol: TCP}
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 5
            timeoutSeconds: 3
          {{- with .Values.resources }}
          resources:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: certs, mountPath: /etc/nodegate/certs, readOnly: true}
      volumes:
        - name: certs
          secret:
            secretName: nodegate-serving-cert
            optional: true
