-- Coverage for the log lines among `candidates` that are not `chosen`, which a reader would else take for silence.
WITH left_out AS (FROM candidates ANTI JOIN chosen USING (row_id))

SELECT
    cluster, source, namespace, pod, pod_uid, container, restart, 'logs' AS kind,
    min(time) AS since, max(time) AS until, 'report' AS capture, true AS gap, $reason AS reason
FROM left_out
GROUP BY ALL
ORDER BY ALL
