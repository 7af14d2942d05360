apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "forensics.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "forensics.labels" . | nindent 4 }}
spec:
  replicas: 1
  strategy:
    # The volume can be attached to one node only.
    type: Recreate
  selector:
    matchLabels: {{- include "forensics.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "forensics.labels" . | nindent 8 }}
        {{- with .Values.podLabels }}{{ toYaml . | nindent 8 }}{{ end }}
      annotations:
        {{- $scrape := dict "prometheus.io/scrape" "true" "prometheus.io/port" (toString .Values.metrics.port) }}
        {{- mergeOverwrite $scrape .Values.podAnnotations | toYaml | nindent 8 }}
    spec:
      serviceAccountName: {{ include "forensics.name" . }}
      enableServiceLinks: false
      securityContext: {{- toYaml .Values.podSecurityContext | nindent 8 }}
      imagePullSecrets: {{- toYaml .Values.image.pullSecrets | nindent 8 }}
      nodeSelector: {{- toYaml .Values.nodeSelector | nindent 8 }}
      tolerations: {{- toYaml .Values.tolerations | nindent 8 }}
      affinity: {{- toYaml .Values.affinity | nindent 8 }}
      {{- with .Values.priorityClassName }}
      priorityClassName: {{ quote . }}
      {{- end }}
      containers:
        - name: collector
          image: {{ printf "%s:%s" .Values.image.repository (default .Chart.AppVersion .Values.image.tag) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - collect
            - "--metrics-address=::"
            - --metrics-port={{ .Values.metrics.port }}
            {{- if or .Values.cluster .Values.bucket.url }}
            - {{ required "set `cluster` to this cluster's name: it tells its rows apart in the bucket" .Values.cluster | printf "--cluster=%s" | quote }}
            {{- end }}
            {{- with .Values.retain }}
            - --retain={{ . }}
            {{- end }}
            {{- range .Values.namespaces }}
            - --namespace={{ . }}
            {{- end }}
            {{- range .Values.redact }}
            {{- /* Kubernetes expands $(NAME) in arguments, and reads $$ as $. */}}
            - {{ replace "$" "$$" . | printf "--redact=%s" | quote }}
            {{- end }}
            {{- if .Values.rules }}
            - --rules=/rules
            {{- end }}
          env:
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
            {{- with .Values.env }}{{ toYaml . | nindent 12 }}{{ end }}
          {{- with .Values.bucket.credentialsSecret }}
          envFrom:
            - secretRef:
                name: {{ quote . }}
          {{- end }}
          ports:
            - name: metrics
              containerPort: {{ .Values.metrics.port }}
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 150
          readinessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
            failureThreshold: 6
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
            {{- if .Values.rules }}
            - {name: rules, mountPath: /rules, readOnly: true}
            {{- end }}
      volumes:
        {{- if .Values.rules }}
        - name: rules
          configMap:
            name: {{ include "forensics.name" . }}-rules
        {{- end }}
        - name: tmp
          emptyDir: {}
        - name: data
          {{- if .Values.volume.persistent }}
          persistentVolumeClaim:
            claimName: {{ default (include "forensics.name" .) .Values.volume.existingClaim | quote }}
          {{- else }}
          emptyDir:
            sizeLimit: {{ .Values.volume.size | quote }}
          {{- end }}
