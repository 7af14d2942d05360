{{- if include "forensics.isExposed" . }}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "forensics.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "forensics.labels" . | nindent 4 }}
  annotations:
    {{- $scrape := dict "prometheus.io/scrape" "true" "prometheus.io/port" (include "forensics.servePort" .) }}
    {{- mergeOverwrite $scrape .Values.service.annotations | toYaml | nindent 4 }}
spec:
  type: {{ .Values.service.type }}
  # An unready collector must not turn webhooks away, since GitHub does not send them again.
  publishNotReadyAddresses: true
  selector: {{- include "forensics.selector" . | nindent 4 }}
  ports:
    - name: http
      port: {{ .Values.service.port }}
      targetPort: http
{{- end }}
