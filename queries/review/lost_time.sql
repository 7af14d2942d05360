-- One row per cause and scale set that cost time or jobs, in the window or in the period before it.
WITH by_job AS (
    SELECT
        period, cause, scale_set, job_key, incident_id, run_id, repository, at_least,
        sum(seconds) AS seconds, bool_or(has_failed) AS has_failed, sum(wasted_seconds) AS wasted_seconds
    FROM reviewed_losses GROUP BY ALL
),

by_incident AS (
    SELECT
        period, cause, scale_set, incident_id, bool_or(at_least) AS at_least,
        sum(seconds) AS seconds, count(*) AS jobs, count(*) FILTER (has_failed) AS failed_jobs, sum(wasted_seconds) AS wasted_seconds,
        max({'has_id': run_id IS NOT NULL, 'cost': seconds + wasted_seconds, 'run_id': run_id, 'repository': repository}) AS worst_job
    FROM by_job GROUP BY ALL
),

-- The incident that speaks for the others is one that still holds, or else the dearest.
ranked AS (
    SELECT
        by_incident.*,
        (state = 'ongoing', worst_job.has_id, round(seconds + wasted_seconds, 3), incident_id) AS claim
    FROM by_incident LEFT JOIN (SELECT incident_id, state FROM incident_details) USING (incident_id)
)

SELECT
    period, cause, scale_set, round(sum(seconds), 3) AS seconds, sum(jobs) AS jobs, sum(failed_jobs) AS failed_jobs,
    round(sum(wasted_seconds), 3) AS wasted_seconds, bool_or(at_least) AS at_least, count(*) AS incidents,
    arg_max(incident_id, claim) AS incident_id, arg_max(worst_job, claim).run_id AS run_id, arg_max(worst_job, claim).repository AS repository
FROM ranked
GROUP BY period, cause, scale_set
