-- The rows of `coverage`, each with the scale set of its pod.
WITH clipped AS (
    -- It must not vouch for the rows of a period that is not shown.
    SELECT coverage.* REPLACE (
        if(coverage.since < period.since, period.since, coverage.since) AS since,
        if(coverage.until > period.until, period.until, coverage.until) AS until
    )
    FROM coverage, period, shown
    WHERE coalesce(coverage.until >= period.since AND coalesce(coverage.since, coverage.until) < period.until, shows_undated)
),

named AS (
    SELECT clipped.*, CASE component_of_pod(pod, container)
        WHEN 'listener' THEN {'kind': 'autoscalinglistener', 'namespace': namespace, 'name': pod}
        WHEN 'controller' THEN NULL
        ELSE {'kind': 'ephemeralrunner', 'namespace': namespace, 'name': runner_of(pod)}
    END AS subject
    FROM clipped
),

placed AS (FROM with_scale_set(named))

FROM with_subject_mark(placed)
