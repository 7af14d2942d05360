-- One row per unbroken span in which a source was watched.
WITH spans AS (
    SELECT cluster, kind, source, namespace, pod, pod_uid, since, until, (cluster, kind, source, pod_uid, since IS NULL) AS strand
    FROM stored_coverage WHERE NOT gap
)

SELECT cluster, kind, source, max(namespace) AS namespace, max(pod) AS pod, pod_uid, min(since) AS since, max(until) AS until
FROM with_stretch(spans, INTERVAL 1 SECOND)
GROUP BY cluster, kind, source, pod_uid, strand, stretch
