-- For `review`: one row per job of one period, cause and stage, with what the cause cost the job. A failed job has one
-- more row, with no stage, under the cause that is first to blame.
WITH waited AS (
    SELECT job_key, cause, stage, sum(epoch(until - since)) AS seconds FROM job_spans WHERE cause IS NOT NULL GROUP BY ALL
),

harmed AS (
    SELECT job_key, bool_or(was_struck) AS was_struck, bool_or(still_holds) AS was_held_to_the_end
    FROM blame WHERE certainty >= likely() AND stage IS DISTINCT FROM 'github-gate'
    GROUP BY ALL
),

-- A job fails by a fault if that kills it, or keeps it from a runner until somebody gives up.
failed AS (
    SELECT job_key, causes[1] AS cause, 0 AS seconds, true AS has_failed, greatest(epoch(completed_at - started_at), 0) AS ran_seconds
    FROM judged_jobs JOIN harmed USING (job_key)
    WHERE if(has_started, was_struck, was_held_to_the_end AND status = 'completed')
),

incidents AS (
    SELECT job_key, cause, arg_max(incident_id, (was_struck, held_seconds, incident_id)) AS incident_id
    FROM blame WHERE certainty >= likely()
    GROUP BY ALL
)

SELECT
    job_key, cause, incident_id, stage, seconds::DOUBLE AS seconds, has_failed IS TRUE AS has_failed,
    if(has_started AND has_failed, ran_seconds, 0) AS wasted_seconds,
    scale_set, run_id, repository, attempt, at_least, queued_at, started_at, waited_until
FROM (FROM waited UNION ALL BY NAME FROM failed) JOIN judged_jobs USING (job_key) LEFT JOIN incidents USING (job_key, cause)
WHERE NOT is_carried_over
