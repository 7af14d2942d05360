-- The rows of `job_losses` that the review counts.
SELECT
    reviewed_as(job, scope) AS period, job_key, cause, job.scale_set, incident_id, stage, seconds, has_failed, wasted_seconds,
    run_id, job.repository, at_least
FROM nearby_losses AS job, review_scope AS scope
WHERE period IS NOT NULL
