-- From the objects alone: one row per scale set that, as last seen, has runners and no listener.
-- From 0.15 nothing waits for runners, and such a snapshot only catches a listener that is being replaced.
WITH current AS (FROM revisions WHERE is_latest AND kind != 'Node'),

owned AS (FROM with_scale_set(current)),

counted AS (
    SELECT
        scale_set,
        count(*) FILTER (change != 'DELETED' AND (kind = 'AutoscalingListener' OR component = 'listener')) AS listeners,
        max(time) FILTER (change = 'DELETED' AND kind = 'AutoscalingListener') AS listener_deleted_at,
        arg_max({'name': name, 'replicas': coalesce(replicas, 0), 'source': source, 'line': line}, coalesce(created_at, '-infinity'))
            FILTER (is_live AND kind = 'EphemeralRunnerSet') AS runner_set,
        count(*) FILTER (is_runner AND NOT is_busy) AS idle,
        count(*) FILTER (is_runner AND is_busy) AS busy,
        arg_min({'name': name, 'source': source, 'line': line, 'phase': status.phase}, (is_busy, name)) FILTER (is_runner) AS example,
        bool_or(is_live AND (is_in_place OR kind = 'EphemeralRunnerSet' AND bears_name_of(scale_set, name))) AS is_in_place,
        max(time) AS time
    FROM (
        SELECT
            *,
            change != 'DELETED' AND deleting_since IS NULL AS is_live,
            is_live AND kind = 'EphemeralRunner' AND coalesce(status.phase IN ('Running', 'Pending', ''), true) AS is_runner,
            coalesce(run_id > 0 OR status.jobRepositoryName != '', false) AS is_busy
        FROM owned
    )
    GROUP BY ALL
)

SELECT
    counted.*, spec.cluster, spec.phase, listener_deleted_at AS since,
    update_strategy,
    -- A missing listener proves something only if listeners were looked for.
    EXISTS (FROM revisions WHERE kind = 'AutoscalingListener' OR component IN ('listener', 'controller'))
        OR EXISTS (FROM stored_coverage WHERE kind = 'autoscalinglisteners' AND NOT gap) AS listeners_were_listed
FROM counted
JOIN scale_set_specs AS spec ON spec.scale_set = counted.scale_set AND spec.is_latest AND spec.change != 'DELETED'
CROSS JOIN (
    SELECT arg_max(update_strategy, coalesce(time, '-infinity')) AS update_strategy, arg_max(version, coalesce(time, '-infinity')) AS controller_version
    FROM controller_settings
)
WHERE listeners = 0 AND idle + busy > 0 AND runner_set IS NOT NULL
    AND spec.deleting_since IS NULL AND spec.phase IS DISTINCT FROM 'Outdated'
    AND update_strategy IS DISTINCT FROM 'immediate'
    AND NOT is_in_place AND is_at_least(coalesce(spec.version, controller_version), '0.15') IS NOT TRUE
    AND NOT EXISTS (FROM stored_coverage WHERE kind = 'autoscalinglisteners' AND gap AND until >= counted.time)
    AND NOT EXISTS (
        FROM listener_steps AS step
        WHERE step.scale_set = counted.scale_set AND NOT is_exit
            AND step.time > coalesce(listener_deleted_at, counted.time - INTERVAL 1 MINUTE)
    )
