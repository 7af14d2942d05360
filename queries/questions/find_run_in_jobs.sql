-- When a run waited and ran, by GitHub's word. `until` is null while a job is unfinished.
SELECT min(created_at) AS since, if(bool_and(ended_at IS NOT NULL), max(ended_at), NULL) AS until
FROM (
    SELECT min(created_at) AS created_at, max(completed_at) AS ended_at
    FROM all_jobs
    WHERE (run_id = $run_id OR $run_id IS NULL) AND (job_id = $job_id OR $job_id IS NULL) AND (attempt = $attempt OR $attempt IS NULL)
    GROUP BY job_id
)
