{{- with .Values.monitoring }}
{{- if .podMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ include "forensics.name" $ }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "forensics.labels" $ | fromYaml | merge (deepCopy (.labels | default dict)) | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "forensics.selector" $ | nindent 6 }}
  podMetricsEndpoints:
    - port: metrics
    {{- if include "forensics.isExposed" $ }}
    - port: http
    {{- end }}
{{- end }}
{{- if .prometheusRule }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "forensics.name" $ }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "forensics.labels" $ | fromYaml | merge (deepCopy (.labels | default dict)) | toYaml | nindent 4 }}
spec: {{- $.Files.Get "monitoring/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if .dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "forensics.name" $ }}-dashboard
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "forensics.labels" $ | fromYaml | merge (deepCopy (.labels | default dict)) (dict "grafana_dashboard" "1") | toYaml | nindent 4 }}
data:
  forensics.json: {{ $.Files.Get "monitoring/dashboard.json" | toJson }}
{{- end }}
{{- end }}
