# Prometheus alert rules. `cluster` is a label that your Prometheus may add; the rules work without it.
groups:
  - name: arc
    rules:
      - alert: ArcJobsHeld
        # At maxRunners, some job may always be held though none is for long.
        expr: >-
          sum by (cluster, scale_set, cause) (forensics_waiting_jobs{cause!=""}) > 0
          and on (cluster, scale_set) forensics_longest_wait_seconds > 4 * 60
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.cause }} holds jobs on {{ $labels.scale_set }}. The fleet's page has the fix."
      - alert: ArcIncident
        # The collector and serve both report it. One that holds jobs has the alert above.
        expr: >-
          max by (cluster, scale_set, cause) (forensics_open_incidents) > 0
          unless on (cluster, scale_set, cause) forensics_waiting_jobs > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.cause }} goes on. Run `forensics explain --since 1h` for the evidence and the fix."
      - alert: ArcUnexplainedWait
        expr: >-
          max by (cluster, scale_set) (forensics_longest_wait_seconds) > 15 * 60
          unless on (cluster, scale_set) forensics_waiting_jobs{cause!=""} > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A job has waited over 15 minutes on {{ $labels.scale_set }}, and no cause is known."
  - name: forensics
    rules:
      - alert: ForensicsCollectorDown
        expr: >-
          absent(forensics_lines_total)
          unless on () count(max_over_time(forensics_lines_total[1d]))
          or count by (cluster) (max_over_time(forensics_lines_total[1d]))
          unless count by (cluster) (forensics_lines_total)
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The collector is not scraped, so the cluster may not be recorded.
      - alert: ForensicsServeDown
        # Only where it was scraped before, since serve is optional.
        expr: >-
          count by (cluster) (max_over_time(forensics_sends_total[1d]))
          unless count by (cluster) (forensics_sends_total)
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: serve is not scraped, so webhooks may be lost and nobody told of incidents.
      - alert: ForensicsBehind
        # Polling slows down to stay within its share of GitHub's rate limit.
        expr: >-
          max by (cluster, of) (forensics_lag_seconds{of!="github"}) > 3 * 60
          or max by (cluster, of) (forensics_lag_seconds{of="github"}) > 15 * 60
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "What forensics knows is out of date ({{ $labels.of }}). Its log says why."
      - alert: ForensicsRowsWaitForBucket
        # A few rows are often on their way. It is trouble when their number never falls.
        expr: count by (cluster) (forensics_spooled_rows > 0 and resets(forensics_spooled_rows[10m]) == 0)
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Rows wait on local disk, because the bucket does not take them.
      - alert: ForensicsWebhooksFailing
        expr: sum by (cluster) (increase(forensics_webhook_deliveries_total{result="failed"}[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Webhook deliveries could not be stored, and GitHub does not send them again. Check the volume.
      - alert: ForensicsWebhooksRefused
        # Strangers' requests are refused too, so it matters only when nothing gets through.
        expr: >-
          sum by (cluster) (increase(forensics_webhook_deliveries_total{result="refused"}[15m])) > 0
          unless sum by (cluster) (increase(forensics_webhook_deliveries_total{result="stored"}[15m])) > 0
        for: 20m
        labels: {severity: warning}
        annotations:
          summary: Every webhook delivery is refused. Check that FORENSICS_WEBHOOK_SECRET is the webhook's secret.
      - alert: ForensicsSendsFailing
        expr: sum by (cluster, channel) (increase(forensics_sends_total{result="failed"}[10m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "People are not being told ({{ $labels.channel }}). The log of serve says why."
