{{- if (.Values.networkPolicy).enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "forensics.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "forensics.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "forensics.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    # A policy covers the whole pod, and the collector's metrics stay as open as they were.
    - ports: [{port: {{ .Values.metrics.port }}}]
    {{- if include "forensics.isExposed" . }}
    {{- if not .Values.networkPolicy.from }}{{ fail "a NetworkPolicy with no peers admits everyone; list your proxy in `networkPolicy.from`" }}{{ end }}
    - ports: [{port: {{ include "forensics.servePort" . }}}]
      from: {{- toYaml .Values.networkPolicy.from | nindent 8 }}
    {{- end }}
{{- end }}
