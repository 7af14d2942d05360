-- One row per job.
CREATE VIEW job_waits AS
SELECT
    run_id, job_id, attempt, name, repository, workflow, scale_set, runner, status, conclusion,
    queued_at, started_at, completed_at, waited_until, wait_seconds, causes[1] AS cause, gate_seconds, at_least
FROM digested_judged_jobs
WHERE NOT is_carried_over
