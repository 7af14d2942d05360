-- The jobs that wait for a runner of the cluster where the data ends.
WITH limits AS (SELECT INTERVAL 1 DAY AS longest_queue)  -- GitHub fails a job then, whether we hear of it or not

SELECT
    job_key, run_id, job_id, host, repository, workflow, name, labels, scale_set, blame, causes, waited_until,
    greatest(queued_at, gate_opened_at) AS waiting_since,
    coalesce(wait[-1].stage, 'unknown') AS stage
FROM candidate_jobs, limits, (SELECT as_of FROM extent)
WHERE status = 'queued' AND NOT has_started AND completed_at IS NULL AND NOT is_hosted
    AND run_id IS NOT NULL AND job_id IS NOT NULL AND waiting_since > as_of - longest_queue
