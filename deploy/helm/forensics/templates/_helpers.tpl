{{- define "forensics.name" -}}
{{- contains "forensics" .Release.Name | ternary .Release.Name (printf "%s-forensics" .Release.Name) | trunc 63 | trimSuffix "-" -}}
{{- end }}

{{/* For objects outside the release's namespace, where two releases of one name must not collide. */}}
{{- define "forensics.globalName" -}}
{{ include "forensics.name" . }}.{{ .Release.Namespace }}
{{- end }}

{{- define "forensics.selector" -}}
app.kubernetes.io/name: forensics
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "forensics.labels" -}}
{{ include "forensics.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "forensics.namespacedRules" -}}
- apiGroups: [""]
  resources: [pods]
  verbs: [get, list, watch]
- apiGroups: [""]
  resources: [pods/log]
  verbs: [get]
- apiGroups: [""]
  resources: [events, resourcequotas, limitranges]
  verbs: [list, watch]
- apiGroups: [actions.github.com]
  resources: [autoscalingrunnersets, autoscalinglisteners, ephemeralrunnersets, ephemeralrunners]
  verbs: [list, watch]
{{- end }}

{{- define "forensics.subjects" -}}
- kind: ServiceAccount
  name: {{ include "forensics.name" . }}
  namespace: {{ .Release.Namespace | quote }}
{{- end }}
