-- The jobs that the question is about. `candidate_jobs` are those that have its run's or its job's id, or else all.
CREATE VIEW asked_jobs AS
SELECT job.*
FROM candidate_jobs AS job, asked
WHERE coalesce(job.job_id = asked.job_id, true)
    AND coalesce(job.attempt = asked.attempt, true)
    AND coalesce(lower(job.repository) = lower(asked.repository), true)
    AND (asked.runner IS NULL OR job.runner = asked.runner)
    AND (asked.scale_set IS NULL OR job.scale_set IN (FROM asked_scale_sets) OR names_run AND stands_for_run(known_from, job.job_id, has_started))
    AND (names_run OR coalesce(coalesce(completed_at, waited_until) >= asked.since, true) AND coalesce(queued_at <= asked.until, true))
    -- A job that a re-run only carried over stands for itself where the attempt that ran it is not asked about.
    AND (NOT is_carried_over OR names_run AND coalesce(asked.job_id, asked.attempt) IS NOT NULL)
