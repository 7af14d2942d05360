-- One row per unbroken span in which a source was watched.
WITH ordered AS (
    SELECT
        *,
        coalesce(since > max(until) OVER (
            PARTITION BY cluster, kind, source, pod_uid ORDER BY since ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
        ) + INTERVAL 1 SECOND, true) AS starts_span
    FROM stored_coverage WHERE NOT gap
)

SELECT cluster, kind, source, max(namespace) AS namespace, max(pod) AS pod, pod_uid, min(since) AS since, max(until) AS until
FROM (SELECT *, sum(starts_span::INT) OVER (PARTITION BY cluster, kind, source, pod_uid ORDER BY since) AS span FROM ordered)
GROUP BY cluster, kind, source, pod_uid, span
