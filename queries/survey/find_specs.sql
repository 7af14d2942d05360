-- When each scale set was made, and when each of the files that were not counted before first shows it.
SELECT
    file, cluster, namespace, name, min(time) AS seen_at,
    min(try_cast(try(body ->> '$.metadata.creationTimestamp') AS TIMESTAMP)) AS created_at
FROM uncounted_objects
WHERE kind = 'AutoscalingRunnerSet'
GROUP BY ALL
