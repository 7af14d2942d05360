-- One row per version of ARC that the period shows, and whatever shows it, with the first and last time.
WITH of_objects AS (FROM revisions WHERE change != 'DELETED' AND NOT legacy AND kind != 'Node'),

placed AS (FROM with_scale_set(of_objects)),

-- Other operators call themselves a controller-manager too.
from_controller_pods AS (
    SELECT cluster, scale_set, time, version, 'controller' AS basis
    FROM placed
    WHERE deleting_since IS NULL AND (image_version IS NOT NULL OR component = 'controller' AND regexp_matches(name, arc_like_name_pattern()))
),

from_controller_lines AS (
    SELECT cluster, scale_set, time, captured(text, logged_version_pattern()), 'controller'
    FROM signals
    WHERE origin = 'log' AND component = 'controller' AND (scale_set IS NOT NULL OR signal = 'controller-version')
),

-- What is being deleted may be left from an earlier version, and a pod template may put the runner's version there.
from_labels AS (
    SELECT cluster, scale_set, time, version, 'label'
    FROM placed
    WHERE scale_set IS NOT NULL AND (kind = 'AutoscalingRunnerSet' OR deleting_since IS NULL AND version LIKE '0.%')
),

-- A table of kubectl has no labels, but shows a runner set that has its scale set's name.
from_shapes AS (
    SELECT cluster, scale_set, time, '0.15', 'shape'
    FROM placed
    WHERE is_in_place OR kind LIKE 'Ephemeral%' AND scale_set IN (SELECT scale_set FROM scale_set_specs)
        AND bears_name_of(scale_set, if(kind = 'EphemeralRunner', runner_set_of(name), name))
),

-- A paste may name the version in a line that means nothing else, or in Helm's words.
from_pastes AS (
    SELECT
        cluster, NULL, time,
        coalesce(
            if(regexp_matches(logger, controller_logger_pattern()), captured(text, logged_version_pattern()), NULL),
            captured(text, arc_chart_pattern())
        ),
        'mention'
    FROM stored_logs
    WHERE pod IS NULL AND format IS DISTINCT FROM 'job-log'
)

SELECT cluster, scale_set, basis, version, min(time) AS since, max(time) AS until
FROM (
    FROM from_controller_pods UNION ALL FROM from_controller_lines UNION ALL FROM from_labels
    UNION ALL FROM from_shapes UNION ALL FROM from_pastes
)
WHERE version IS NOT NULL
GROUP BY cluster, scale_set, basis, version, time IS NULL
