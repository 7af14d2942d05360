-- One row per job.
CREATE VIEW job_waits AS
SELECT
    run_id, job_id, attempt, name, repository, workflow, scale_set, runner, status, conclusion,
    queued_at, started_at, completed_at, waited_until, epoch(waited_until - queued_at) AS wait_seconds, causes[1] AS cause
FROM digested_judged_jobs
