-- A pod's lines: attempt by attempt, then container by container in the order in which they first wrote.
WITH instances AS (
    SELECT pod_uid, container, restart, min(time) AS since, min(capture) = max(capture) AS is_one_capture
    FROM stored_logs WHERE pod = $pod
    GROUP BY ALL
)

SELECT line.pod_uid, line.container, line.restart, line.time, line.capture, line.text
FROM logs AS line
JOIN instances AS instance
    ON line.pod_uid IS NOT DISTINCT FROM instance.pod_uid
    AND line.container IS NOT DISTINCT FROM instance.container
    AND line.restart IS NOT DISTINCT FROM instance.restart
WHERE line.pod = $pod
    AND coalesce(line.namespace = $namespace::TEXT, true)
    AND ($container::TEXT IS NULL OR line.container = $container)
    AND coalesce(line.time >= $since::TIMESTAMP, true) AND coalesce(line.time <= $until::TIMESTAMP, true)
-- Within one capture the lines' order is certain, even where their times are not.
ORDER BY
    list_position($attempts::TEXT[], coalesce(line.pod_uid, '')), instance.since, line.container, line.restart,
    if(is_one_capture, NULL, line.time) NULLS FIRST, line.line
