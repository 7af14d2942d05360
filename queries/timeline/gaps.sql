-- One row per hole that no other capture filled.
WITH holes AS (
    SELECT DISTINCT hole.cluster, hole.source, hole.kind, hole.namespace, hole.pod, hole.pod_uid, hole.since, hole.until, reason
    FROM stored_coverage AS hole
    ANTI JOIN watched ON watched.source = hole.source AND watched.kind = hole.kind
        AND watched.cluster IS NOT DISTINCT FROM hole.cluster AND watched.pod_uid IS NOT DISTINCT FROM hole.pod_uid
        AND watched.since <= hole.since AND hole.until <= watched.until AND hole.until - hole.since > INTERVAL 2 SECOND
    WHERE gap
),

marked AS (
    SELECT *, coalesce(since > max(until) OVER (
        PARTITION BY cluster, source, pod_uid, reason ORDER BY since ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    ) + INTERVAL 1 SECOND, true) AS starts_anew
    FROM holes
)

SELECT cluster, source, kind, namespace, pod, pod_uid, min(since) AS since, max(until) AS until, coalesce(reason, 'unknown') AS reason
FROM (SELECT *, sum(starts_anew::INT) OVER (PARTITION BY cluster, source, pod_uid, reason ORDER BY since) AS stretch FROM marked)
GROUP BY cluster, source, kind, namespace, pod, pod_uid, reason, stretch
