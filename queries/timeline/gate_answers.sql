-- For each job that GitHub was seen to hold back, the last answer that says so.
FROM stored_jobs
WHERE is_at_gate(status) AND job_id IS NOT NULL AND time IS NOT NULL
QUALIFY row_number() OVER (PARTITION BY run_id, job_id ORDER BY time DESC, capture) = 1
