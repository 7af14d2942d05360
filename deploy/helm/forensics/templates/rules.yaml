{{- with .Values.rules }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "forensics.name" $ }}-rules
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "forensics.labels" $ | nindent 4 }}
data:
  {{- range $id, $text := . }}
  {{ $id }}.sql: {{ toJson $text }}
  {{- end }}
{{- end }}
