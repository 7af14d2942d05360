-- The scale sets and the window that the question is about, in one row. No scale set means all of them.
WITH asked_jobs AS (FROM job_timeline WHERE is_asked AND (SELECT names_run FROM asked))

SELECT
    coalesce((
        SELECT list(DISTINCT scale_set ORDER BY scale_set)
        FROM (SELECT scale_set FROM job_candidates SEMI JOIN asked_jobs USING (job_key) UNION FROM asked_scale_sets)
    ), []) AS scale_set_list,
    NOT names_run AND asked.scale_set IS NULL AND asked.runner IS NULL AS is_everything,
    coalesce(asked.since, (SELECT min(queued_at) FROM asked_jobs), extent.since) AS since,
    coalesce(asked.until, (SELECT max(coalesce(completed_at, greatest(waited_until, as_of))) FROM asked_jobs), as_of) AS until
FROM asked, extent
