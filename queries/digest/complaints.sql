-- The facts that this period settles and that sound like a failure, each with its template.
SELECT fact.*, template_of(detail, complaint) AS template
FROM facts AS fact LEFT JOIN runner_ends USING (runner) LEFT JOIN job_log_ends USING (source)
WHERE complaint IS NOT NULL AND coalesce(signal NOT IN ('harmless', 'target', 'container-stopped', 'hook-ran'), true)
    AND settles_here(greatest(coalesce(seen_at, 'infinity'), runner_ends.final_at, job_log_ends.final_at))
