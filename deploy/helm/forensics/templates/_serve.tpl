{{/* Not empty if serve asks who is there, and so may listen off loopback. */}}
{{- define "forensics.isExposed" -}}
{{- if and (.Values.serve).enabled (not (and .Values.serve.login .Values.serve.port .Values.service .Values.ingress)) }}
{{- fail "--reuse-values leaves out the defaults that serve needs; use --reset-then-reuse-values" }}
{{- end }}
{{- if and (.Values.serve).enabled (or .Values.serve.login.provider .Values.serve.proxyHeader) }}true{{ end }}
{{- end }}

{{- define "forensics.servePort" -}}
{{- $port := int .Values.serve.port }}
{{- eq $port (int .Values.metrics.port) | ternary (add1 $port) $port }}
{{- end }}

{{- define "forensics.publicUrl" -}}
{{- if .Values.serve.publicUrl }}{{ .Values.serve.publicUrl }}
{{- else if .Values.ingress.enabled }}https://{{ .Values.ingress.host }}
{{- end }}
{{- end }}

{{/* What serve would refuse is refused here, where the person who can correct it is looking. */}}
{{- define "forensics.checkServe" -}}
{{- $isExposed := include "forensics.isExposed" . }}
{{- $login := .Values.serve.login }}
{{- if and (include "forensics.publicUrl" .) (not $isExposed) }}
{{- fail "an Ingress or a public URL would show the fleet's logs to anyone; set `serve.login`, or `serve.proxyHeader` behind a proxy that authenticates" }}
{{- else if and $login.provider .Values.serve.proxyHeader }}
{{- fail "set `serve.login` or `serve.proxyHeader`, not both" }}
{{- else if and $isExposed (not (include "forensics.publicUrl" .)) }}
{{- fail "set `serve.publicUrl`, or enable the Ingress: links and the login need the address that people use" }}
{{- else if and $login.provider (not (and $login.clientId $login.allow .Values.serve.secret)) }}
{{- fail "a login needs `serve.login.clientId`, `serve.login.allow`, and `serve.secret` with FORENSICS_CLIENT_SECRET" }}
{{- else if and .Values.serve.checkDetails (not .Values.serve.checks) }}
{{- fail "`serve.checkDetails` posts nothing on its own; set `serve.checks` too" }}
{{- else if and .Values.serve.checks (or .Values.serve.offline (not .Values.github.app.id)) }}
{{- fail "only a GitHub App may write checks; set `github.app` and leave `serve.offline` off, or unset `serve.checks`" }}
{{- end }}
{{- end }}

{{- define "forensics.serveProbe" -}}
{{- if include "forensics.isExposed" . -}}
httpGet: {path: /healthz, port: http}
{{- else -}}
{{- /* The kubelet's own requests come from outside the pod, and cannot reach its loopback. */ -}}
exec:
  command:
    - python
    - -ISc
    - "import http.client as h; c = h.HTTPConnection('127.0.0.1', {{ include "forensics.servePort" . }}); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"
{{- end }}
timeoutSeconds: 10
{{- end }}

{{- define "forensics.serveContainer" -}}
{{- include "forensics.checkServe" . }}
{{- $serve := .Values.serve -}}
name: serve
{{ include "forensics.program" . }}
args:
  - serve
  - {{ include "forensics.isExposed" . | empty | ternary "127.0.0.1" $serve.address | list "address" | include "forensics.flag" }}
  - --port={{ include "forensics.servePort" . }}
  {{- include "forensics.storeArgs" . | nindent 2 }}
  {{- $values := dict "public-url" (include "forensics.publicUrl" .) "proxy-header" $serve.proxyHeader "notify-after" $serve.notifyAfter "link-lifetime" $serve.linkLifetime }}
  {{- with $serve.login }}
  {{- if .provider }}
  {{- $values = merge $values (dict "login" .provider "client-id" .clientId "groups-claim" .groupsClaim) }}
  {{- range .allow }}
  - {{ list "allow" . | include "forensics.flag" }}
  {{- end }}
  {{- range .scopes }}
  - {{ list "login-scope" . | include "forensics.flag" }}
  {{- end }}
  {{- end }}
  {{- end }}
  {{- range $flag, $value := $values }}
  {{- if $value }}
  - {{ list $flag $value | include "forensics.flag" }}
  {{- end }}
  {{- end }}
  {{- range $flag, $isOn := dict "offline" $serve.offline "github-checks" $serve.checks "github-checks-details" $serve.checkDetails }}
  {{- if $isOn }}
  - --{{ $flag }}
  {{- end }}
  {{- end }}
env:
  {{- include "forensics.storeEnv" . | nindent 2 }}
  {{- include "forensics.githubEnv" . | nindent 2 }}
  {{- with concat (.Values.env | default list) ($serve.env | default list) }}{{ toYaml . | nindent 2 }}{{ end }}
{{- with list .Values.bucket.credentialsSecret $serve.secret | compact }}
envFrom:
  {{- range . }}
  - secretRef:
      name: {{ quote . }}
  {{- end }}
{{- end }}
ports:
  - name: http
    containerPort: {{ include "forensics.servePort" . }}
startupProbe:
  {{- include "forensics.serveProbe" . | nindent 2 }}
  periodSeconds: 5
  failureThreshold: 60
livenessProbe:
  {{- include "forensics.serveProbe" . | nindent 2 }}
  periodSeconds: 30
  failureThreshold: 6
resources: {{- toYaml $serve.resources | nindent 2 }}
volumeMounts:
  {{- include "forensics.storeMounts" . | nindent 2 }}
  {{- include "forensics.githubMounts" . | nindent 2 }}
  - {name: serve-tmp, mountPath: /tmp}
  {{- /* Kubernetes mounts no token where something is mounted already. */}}
  - {name: no-token, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true}
{{- end }}
