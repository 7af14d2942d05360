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

github:
  # For GitHub Enterprise, such as github.example.com.
  host: ""
  # OWNER or OWNER/REPO: the collector polls these for their jobs.
  poll: []
  # The most of the rate limit that polling uses, such as 20%.
  share: ""
  # Secrets are in the release's namespace. The default keys are those of ARC's own Secret.
  app:
    id: ""
    # Empty looks it up.
    installationId: ""
    secret: ""
    key: github_app_private_key
  token:
    secret: ""
    key: github_token

# The fleet's page, webhooks and messages. With no login or proxy, only `kubectl port-forward` reaches it.
serve:
  enabled: true
  # One higher is used if metrics.port is the same.
  port: 8080
  # With a login or a proxy. Use "::" on an IPv6 cluster.
  address: 0.0.0.0
  # Default: https:// and the Ingress's host.
  publicUrl: ""
  # A Secret with any of FORENSICS_WEBHOOK_SECRET, FORENSICS_CLIENT_SECRET, FORENSICS_NOTIFY and FORENSICS_SIGNING_KEY.
  secret: ""
  login:
    # github, or an OIDC issuer's URL.
    provider: ""
    clientId: ""
    # Groups, or ORG[/TEAM].
    allow: []
    groupsClaim: ""
    scopes: []
  # In place of a login: the header that your authenticating proxy sets.
  proxyHeader: ""
  notifyAfter: 5m
  linkLifetime: 24h
  checks: false
  checkDetails: false
  # Never ask GitHub.
  offline: false
  env: []
  resources:
    requests:
      cpu: 100m
      memory: 256Mi
    limits:
      # A look at the fleet and two questions can each take about 0.55 GB.
      memory: 2Gi

# Made once serve has a login or a proxy.
service:
  type: ClusterIP
  port: 80
  annotations: {}

ingress:
  enabled: false
  host: ""
  className: ""
  tlsSecret: ""
  annotations: {}

# Needed with `serve.proxyHeader`, since whatever reaches serve can set that header.
networkPolicy:
  enabled: false
  # The peers that may reach serve, as in a NetworkPolicy's `from`: your proxy, and Prometheus.
  from: []

monitoring:
  # These two need the Prometheus Operator.
  podMonitor: false
  prometheusRule: false
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboard: false
  # On all three, such as the `release` by which your Prometheus selects them.
  labels: {}

serviceAccountAnnotations: {}
podAnnotations: {}
podLabels: {}
# For both containers.
env: []

# The collector's.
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
