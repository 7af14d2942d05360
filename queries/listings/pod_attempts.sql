-- One row per pod that had this name, oldest first, even one that never wrote a line.
WITH seen AS (
    SELECT namespace, pod_uid, time, NULL AS body FROM stored_logs WHERE pod = $pod
    UNION ALL SELECT namespace, uid, time, body FROM stored_objects WHERE kind = 'Pod' AND name = $pod
)

SELECT
    pod_uid,
    max(namespace) AS namespace,
    min(time) AS since,
    arg_max(body ->> '$.status.containerStatuses[*].state.terminated.exitCode', time)[1] AS exit_code
FROM seen
WHERE coalesce(namespace = $namespace::TEXT, true)
GROUP BY pod_uid
ORDER BY since, pod_uid
