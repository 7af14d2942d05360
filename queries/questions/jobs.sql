-- The subject's jobs, in order.
SELECT
    job_key, run_id, job_id, attempt, name, repository, scale_set, runner, status, conclusion, failed_step, known_from, is_hosted, has_started,
    causes, wait, at_least, longest_stage, longest_seconds, usual_stage_seconds, outcome
FROM shown_jobs
ORDER BY if((SELECT names_run FROM asked), attempt, NULL), queued_at, run_id, job_id, runner
