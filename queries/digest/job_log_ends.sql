-- When each log of a job or a runner ends, if it names no pod. Its later lines say what the earlier ones meant.
SELECT source, NULL::BIGINT AS about_job, max(until) AS final_at
FROM stored_coverage
WHERE kind = 'file' AND pod IS NULL AND source IN (SELECT source FROM facts WHERE voice IN ('job', 'runner') AND about_job IS NULL)
GROUP BY source
UNION ALL
-- What GitHub said about a job is needed for as long as the job is.
SELECT DISTINCT told.source, about_job, final_at
FROM github_statements AS told JOIN job_timeline ON job_id = about_job JOIN job_ends USING (job_key)
