-- The revisions of this period that change a setting, of the objects that hold settings. `review` finds risks in them.
WITH controller_pods AS (SELECT DISTINCT name FROM revisions WHERE component = 'controller'),

holders AS (
    SELECT
        cluster, source, line, time, change, kind, namespace, name, uid, body,
        try_cast(resource_version AS HUGEINT) AS resource_version,
        json_extract(body, ['$.spec', '$.metadata.labels', '$.metadata.annotations', '$.metadata.deletionTimestamp']) AS settings
    FROM stored_objects
    WHERE CASE
        WHEN kind = 'Pod' THEN name IN (FROM controller_pods) AND json_valid(body)
        WHEN kind IN ('AutoscalingRunnerSet', 'Deployment', 'ResourceQuota', 'LimitRange', 'HelmValues') THEN json_valid(body)
    END
),

compared AS (
    SELECT *, change = 'DELETED' OR settings IS DISTINCT FROM lag(settings) OVER history AS is_change
    FROM holders
    -- Without a UID, nothing says that two files speak of one object.
    WINDOW history AS (
        PARTITION BY cluster, kind, namespace, name, coalesce(uid, concat(source, ':', line)), time IS NULL
        ORDER BY time, resource_version, line
    )
)

-- Every period reads the rows that have no time, and the last one keeps them.
SELECT cluster, source, line, time, change, kind, namespace, name, uid, resource_version, body
FROM compared, period
WHERE is_change AND coalesce(time >= since AND time < until, isinf(until))
