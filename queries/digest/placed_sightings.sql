-- One row per sighting, with whom it concerns, what followed it, and when it is final.
WITH limits AS (SELECT INTERVAL 2 SECOND AS whole_second_slack),

scoped AS (
    SELECT
        sighting.* REPLACE (
            coalesce(since, time) AS since,
            coalesce(scope, if(sighting.scale_set IS NULL, 'unknown', 'scale-set')) AS scope,
            coalesce(seen_at, time, 'infinity') AS seen_at
        ),
        certainty_of(confidence) AS certainty, lasts, cleared_on,
        -- A team's rule need not return a time. Each period that finds such a row keeps it, and the copies are merged later.
        NOT is_built_in AND time IS NULL AS is_timeless,
        -- What befalls a busy runner concerns its job alone.
        CASE
            WHEN confidence IS NULL THEN if(took_job, sighting.runner, NULL)
            WHEN sighting.scope = 'runner' OR strikes_jobs AND took_job AND coalesce(busy_at <= time + whole_second_slack, true) THEN sighting.runner
        END AS struck_runner
    FROM sightings AS sighting
    JOIN cause_rules USING (cause)
    LEFT JOIN runners ON runners.runner = sighting.runner AND runners.scale_set = sighting.scale_set
    CROSS JOIN limits
    WHERE confidence IS NULL OR certainty IS NOT NULL
),

keyed AS (
    SELECT
        scoped.*,
        clearing_key(scope, cleared_on, cluster, scale_set, component, pod) AS clearing_key,
        if(
            is_timeless, (SELECT settles_since FROM horizon),
            greatest(seen_at, until, runner_ends.final_at, job_ends.wait_final_at, job_log_ends.final_at)
        ) AS final_at
    FROM scoped LEFT JOIN runner_ends USING (runner) LEFT JOIN job_ends USING (job_key) LEFT JOIN job_log_ends USING (source)
)

SELECT
    cause, certainty, scope, cluster, scale_set, namespace, component, runner, struck_runner, pod, pod_uid, job_key,
    since, time, until, seen_at, final_at, is_timeless, lasts, clearing_key, next_clearing_at, next_start_at, next_fact_ids,
    fact_id, signal, origin, wording, detail, amount, source, line, text, said_by
FROM with_next_progress(keyed, progress)
