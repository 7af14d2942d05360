-- What a question must know to tell whether this digest can concern it, in one row. Times are seconds since 1970.
WITH jobs_reach AS (
    SELECT
        min(run_id) AS first_run_id, max(run_id) AS last_run_id, min(job_id) AS first_job_id, max(job_id) AS last_job_id,
        if(bool_or(queued_at IS NULL), '-infinity', epoch(min(least(queued_at, runner_created_at)))) AS jobs_since
    FROM settled_jobs
),

odd_reach AS (SELECT if(bool_or(time IS NULL), '-infinity', epoch(min(time))) AS odd_since FROM odd_facts)

FROM jobs_reach POSITIONAL JOIN odd_reach
