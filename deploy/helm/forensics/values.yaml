image:
  # Build it from the project's Dockerfile, and push it where your cluster can pull.
  repository: arc-forensics
  # Default: the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# The name on every row, for `--cluster`. Needed with a bucket, which clusters may share.
cluster: ""

# Empty reads the whole cluster. Otherwise only these: list the runners' namespaces and the controller's.
namespaces: []
# With `namespaces`, also grant the one cluster-wide right that the collector can use: listing nodes.
readNodes: false

# Rows older than this are removed. Empty keeps everything.
retain: 14d

# Regular expressions to remove, beside the built-in ones.
redact: []

# Your own causes, for the incident lines and metrics: each one's id, and the text of its file.
# For example: --set-file rules.licence-server-down=rules/licence-server-down.sql
rules: {}

bucket:
  # s3://bucket/prefix. Empty keeps the store on the volume.
  url: ""
  region: ""
  # For an S3-compatible server, such as https://minio.example:9000.
  endpoint: ""
  # A Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. Not needed with a workload identity.
  credentialsSecret: ""

# Holds the store, or with a bucket, the rows that wait while the bucket is down.
volume:
  # False uses an emptyDir, which is lost with the pod.
  persistent: true
  size: 20Gi
  storageClass: ""
  existingClaim: ""

metrics:
  port: 9090

serviceAccountAnnotations: {}
podAnnotations: {}
podLabels: {}
env: []

resources:
  requests:
    cpu: 100m
    memory: 256Mi
  limits:
    memory: 1Gi

# On OpenShift, set the three ids to null.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile:
    type: RuntimeDefault

priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
