{{- if and .Values.volume.persistent (not .Values.volume.existingClaim) }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ include "forensics.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "forensics.labels" . | nindent 4 }}
  annotations:
    # The recording outlives the recorder.
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  {{- with .Values.volume.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ .Values.volume.size | quote }}
{{- end }}
