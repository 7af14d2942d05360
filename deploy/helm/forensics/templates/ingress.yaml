{{- if (.Values.ingress).enabled }}
{{- if not (.Values.serve).enabled }}{{ fail "the Ingress leads to serve; set `serve.enabled`, or unset `ingress.enabled`" }}{{ end }}
{{- include "forensics.checkServe" . }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ include "forensics.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "forensics.labels" . | nindent 4 }}
  annotations: {{- toYaml .Values.ingress.annotations | nindent 4 }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .Values.ingress.tlsSecret }}
  tls:
    - hosts: [{{ quote $.Values.ingress.host }}]
      secretName: {{ quote . }}
  {{- end }}
  rules:
    - host: {{ required "set `ingress.host` to the name that people will use" .Values.ingress.host | quote }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "forensics.name" . }}
                port: {name: http}
{{- end }}
