-- Joins the holes of one source that touch and have the same reason.
CREATE MACRO merged_holes(unmerged) AS TABLE
WITH spans AS (SELECT *, (cluster, source, pod_uid, reason, since IS NULL) AS strand FROM query_table(unmerged))

SELECT cluster, source, kind, namespace, pod, pod_uid, min(since) AS since, max(until) AS until, coalesce(reason, 'unknown') AS reason
FROM with_stretch(spans, INTERVAL 1 SECOND)
GROUP BY cluster, source, kind, namespace, pod, pod_uid, reason, strand, stretch
