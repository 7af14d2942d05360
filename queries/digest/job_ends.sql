-- When each job's wait is over, and when its whole story is.
SELECT
    job_key,
    coalesce(if(has_started OR completed_at IS NOT NULL, waited_until, NULL), 'infinity') AS wait_final_at,
    greatest(wait_final_at, completed_at, runner_ends.final_at) AS final_at
FROM job_timeline LEFT JOIN runner_ends USING (runner)
