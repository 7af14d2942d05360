-- One row per span of a job's wait.
SELECT run_id, job_id, runner, scale_set, stage, since, until, epoch(until - since) AS seconds, cause
FROM job_spans JOIN job_timeline USING (job_key)
