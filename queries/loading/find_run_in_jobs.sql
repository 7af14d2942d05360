-- When a run waited and ran, by GitHub's word. `until` is null while a job is unfinished.
CREATE OR REPLACE TABLE subject_jobs AS FROM all_jobs WHERE if($run_id > 0, run_id = $run_id, $job_id > 0 AND job_id = $job_id);

SELECT min(created_at) AS since, if(bool_and(ended_at IS NOT NULL), max(ended_at), NULL) AS until
FROM (
    SELECT min(created_at) AS created_at, max(completed_at) AS ended_at
    FROM subject_jobs
    WHERE coalesce(attempt = $attempt, true)
    GROUP BY job_id
)
