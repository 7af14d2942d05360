apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "forensics.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "forensics.labels" . | nindent 4 }}
  annotations: {{- toYaml .Values.serviceAccountAnnotations | nindent 4 }}
{{- if or (not .Values.namespaces) .Values.readNodes }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "forensics.globalName" . }}
  labels: {{- include "forensics.labels" . | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list, watch]
  {{- if not .Values.namespaces }}
  {{- include "forensics.namespacedRules" . | nindent 2 }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ include "forensics.globalName" . }}
  labels: {{- include "forensics.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ include "forensics.globalName" . }}
subjects: {{- include "forensics.subjects" . | nindent 2 }}
{{- end }}
{{- range .Values.namespaces }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ include "forensics.globalName" $ }}
  namespace: {{ quote . }}
  labels: {{- include "forensics.labels" $ | nindent 4 }}
rules: {{- include "forensics.namespacedRules" $ | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ include "forensics.globalName" $ }}
  namespace: {{ quote . }}
  labels: {{- include "forensics.labels" $ | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ include "forensics.globalName" $ }}
subjects: {{- include "forensics.subjects" $ | nindent 2 }}
{{- end }}
