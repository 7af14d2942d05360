{{/* What the collector's container and serve's have in common. */}}

{{- define "forensics.program" -}}
image: {{ printf "%s:%s" .Values.image.repository (default .Chart.AppVersion .Values.image.tag) | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
{{- end }}

{{/* Takes a flag's name and its value. Kubernetes expands $(NAME) in arguments, and reads $$ as $. */}}
{{- define "forensics.flag" -}}
{{ printf "--%s=%s" (first .) (last . | replace "$" "$$") | quote }}
{{- end }}

{{- define "forensics.storeArgs" -}}
{{- if or .Values.cluster .Values.bucket.url }}
- {{ required "set `cluster` to this cluster's name: it tells its rows apart in the bucket" .Values.cluster | list "cluster" | include "forensics.flag" }}
{{- end }}
{{- range .Values.redact }}
- {{ list "redact" . | include "forensics.flag" }}
{{- end }}
{{- if .Values.rules }}
- --rules=/rules
{{- end }}
{{- end }}

{{- define "forensics.storeEnv" -}}
- name: FORENSICS_STORE
  value: {{ default "/data/store" .Values.bucket.url | quote }}
- name: XDG_CACHE_HOME
  value: /data/cache
- name: XDG_STATE_HOME
  value: /data/state
{{- with .Values.bucket.region }}
- name: AWS_REGION
  value: {{ quote . }}
{{- end }}
{{- with .Values.bucket.endpoint }}
- name: AWS_ENDPOINT_URL
  value: {{ quote . }}
{{- end }}
{{- end }}

{{- define "forensics.storeMounts" -}}
- {name: data, mountPath: /data}
{{- if .Values.rules }}
- {name: rules, mountPath: /rules, readOnly: true}
{{- end }}
{{- end }}

{{/* Helm reads a number in a values file as a float, and would print 1.234567e+06. */}}
{{- define "forensics.id" -}}
{{ kindIs "string" . | ternary . (int64 .) | quote }}
{{- end }}

{{- define "forensics.githubEnv" -}}
{{- $host := (.Values.github).host | default "" }}
{{- with $host }}
- name: GH_HOST
  value: {{ quote . }}
{{- end }}
{{- with (.Values.github).token }}
{{- if .secret }}
- name: {{ regexMatch "^(github\\.com|.*\\.ghe\\.com)?$" $host | ternary "GH_TOKEN" "GH_ENTERPRISE_TOKEN" }}
  valueFrom:
    secretKeyRef: {name: {{ quote .secret }}, key: {{ .key | default "github_token" | quote }}, optional: true}
{{- end }}
{{- end }}
{{- with (.Values.github).app }}
{{- if or .id .secret }}
{{- if not (and .id .secret) }}{{ fail "a GitHub App needs both `github.app.id` and `github.app.secret`" }}{{ end }}
- name: FORENSICS_GITHUB_APP_ID
  value: {{ include "forensics.id" .id }}
- name: FORENSICS_GITHUB_APP_KEY_FILE
  value: /github-app/key.pem
{{- with .installationId }}
- name: FORENSICS_GITHUB_APP_INSTALLATION_ID
  value: {{ include "forensics.id" . }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}

{{- define "forensics.githubMounts" -}}
{{- if ((.Values.github).app).secret }}
- {name: github-app, mountPath: /github-app, readOnly: true}
{{- end }}
{{- end }}
