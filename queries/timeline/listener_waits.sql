-- From the objects' history alone: one row per deletion of an AutoscalingListener that stayed away for over half a
-- minute under the `eventual` strategy, with the runners that were left by then.
WITH deletions AS (
    SELECT deletion.*, creation.time AS until
    FROM (FROM signals WHERE signal = 'listener-deleted' AND origin = 'object') AS deletion
    ASOF JOIN (FROM signals WHERE signal = 'listener-created' AND origin = 'object') AS creation
        ON deletion.scale_set = creation.scale_set AND deletion.time <= creation.time + INTERVAL 1 SECOND
    WHERE creation.time > deletion.time + INTERVAL 30 SECOND
        AND EXISTS (FROM controller_settings WHERE update_strategy = 'eventual')
)

SELECT deletions.*, count(*) FILTER (coalesce(busy_at > time, true)) AS idle
FROM deletions
JOIN runners ON runners.scale_set = deletions.scale_set
    AND created_at <= time + INTERVAL 30 SECOND AND coalesce(gone_at > time + INTERVAL 30 SECOND, true)
-- The strategy may be that of a controller from before an upgrade to 0.15.
WHERE NOT bears_name_of(runners.scale_set, runner_set_of(runners.runner))
GROUP BY ALL
