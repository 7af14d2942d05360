-- One row per sighting, with whom it concerns, what followed it, and when it is final.
WITH keyed AS (
    SELECT
        sighting.*, lasts,
        -- A team's rule need not return a time. Each period that finds such a row keeps it, and the copies are merged later.
        NOT is_built_in AND time IS NULL AS is_timeless,
        clearing_key(scope, cleared_on, cluster, scale_set, component, pod) AS clearing_key,
        if(
            is_timeless, (SELECT settles_since FROM horizon),
            greatest(seen_at, until, runner_ends.final_at, job_ends.wait_final_at, job_log_ends.final_at)
        ) AS final_at
    FROM owned_sightings AS sighting
    JOIN cause_rules USING (cause)
    LEFT JOIN runner_ends USING (runner)
    LEFT JOIN job_ends USING (job_key)
    LEFT JOIN job_log_ends ON job_log_ends.source = sighting.source AND job_log_ends.about_job IS NOT DISTINCT FROM sighting.about_job
)

SELECT
    cause, certainty, scope, cluster, scale_set, namespace, component, runner, struck_runner, pod, pod_uid, job_key,
    since, time, until, seen_at, final_at, is_timeless, lasts, clearing_key, next_clearing_at, next_start_at, next_fact_ids,
    fact_id, signal, origin, wording, detail, amount, source, line, text, said_by
FROM with_next_progress(keyed, progress)
