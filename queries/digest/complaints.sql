-- The facts that this period settles and that sound like a failure, each with its template.
WITH placed AS (
    SELECT fact.* REPLACE (coalesce(job.scale_set, fact.scale_set) AS scale_set, coalesce(job.runner, fact.runner) AS runner)
    FROM facts AS fact LEFT JOIN job_timeline AS job ON job_id = about_job
    WHERE complaint IS NOT NULL AND coalesce(signal NOT IN ('harmless', 'target', 'container-stopped', 'hook-ran'), true)
        -- Every job's log begins with a wait for a runner.
        AND (about_job IS NULL OR voice = 'job' AND job_id IS NOT NULL AND signal IS DISTINCT FROM 'job-unclaimed')
)

SELECT fact.*, template_of(detail, complaint) AS template
FROM placed AS fact
LEFT JOIN runner_ends USING (runner)
LEFT JOIN job_log_ends ON job_log_ends.source = fact.source AND job_log_ends.about_job IS NOT DISTINCT FROM fact.about_job
WHERE settles_here(greatest(coalesce(seen_at, 'infinity'), runner_ends.final_at, job_log_ends.final_at))
