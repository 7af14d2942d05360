-- One row per span in which the controller had made no listener for a scale set: after it deleted one, or before the first.
WITH lacks AS (
    SELECT scale_set, time AS since, INTERVAL 30 SECOND AS dying FROM signals WHERE signal = 'listener-deleted' AND time IS NOT NULL
    UNION
    -- A missing listener shows only where listeners are recorded.
    SELECT scale_set, created_at, INTERVAL 0 SECOND FROM scale_set_specs
    WHERE created_at IS NOT NULL AND (
        EXISTS (FROM revisions WHERE kind = 'AutoscalingListener') OR EXISTS (FROM watched WHERE kind = 'autoscalinglisteners')
    )
)

SELECT lacks.scale_set, lacks.since, coalesce(least(creation.time, step.time), 'infinity') AS until
FROM lacks
ASOF LEFT JOIN (FROM signals WHERE signal = 'listener-created') AS creation
    ON lacks.scale_set = creation.scale_set AND lacks.since - INTERVAL 1 SECOND <= creation.time
ASOF LEFT JOIN (FROM listener_steps WHERE signal != 'listener-deleted') AS step
    ON lacks.scale_set = step.scale_set AND lacks.since + dying <= step.time
