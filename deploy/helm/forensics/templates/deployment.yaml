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
        {{- $_ := set $scrape "kubectl.kubernetes.io/default-container" "collector" }}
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
          {{- include "forensics.program" . | nindent 10 }}
          args:
            - collect
            - "--metrics-address=::"
            - --metrics-port={{ .Values.metrics.port }}
            {{- with .Values.retain }}
            - --retain={{ . }}
            {{- end }}
            {{- range .Values.namespaces }}
            - --namespace={{ . }}
            {{- end }}
            {{- include "forensics.storeArgs" . | nindent 12 }}
            {{- range (.Values.github).poll }}
            - {{ list "github" . | include "forensics.flag" }}
            {{- end }}
            {{- if and (.Values.github).poll .Values.github.share }}
            - {{ list "github-share" .Values.github.share | include "forensics.flag" }}
            {{- end }}
          env:
            {{- include "forensics.storeEnv" . | nindent 12 }}
            {{- if (.Values.github).poll }}{{ include "forensics.githubEnv" . | nindent 12 }}{{ end }}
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
          volumeMounts:
            {{- include "forensics.storeMounts" . | nindent 12 }}
            {{- if (.Values.github).poll }}{{ include "forensics.githubMounts" . | nindent 12 }}{{ end }}
            - {name: tmp, mountPath: /tmp}
        {{- if (.Values.serve).enabled }}
        - {{ include "forensics.serveContainer" . | indent 10 | trim }}
        {{- end }}
      volumes:
        {{- if .Values.rules }}
        - name: rules
          configMap:
            name: {{ include "forensics.name" . }}-rules
        {{- end }}
        {{- if ((.Values.github).app).secret }}
        - name: github-app
          secret:
            secretName: {{ quote .Values.github.app.secret }}
            items: [{key: {{ .Values.github.app.key | default "github_app_private_key" | quote }}, path: key.pem}]
            # A missing volume would keep the whole pod from starting.
            optional: true
        {{- end }}
        {{- if (.Values.serve).enabled }}
        - name: serve-tmp
          emptyDir: {}
        - name: no-token
          emptyDir: {}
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
