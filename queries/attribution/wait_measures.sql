-- For `stats` and `review`: one row per job of one period for its whole wait, for each stage of it, and for each cause in it.
WITH measured AS (
    SELECT job_key, 'wait' AS measure, NULL AS name, wait_seconds AS seconds FROM judged_jobs WHERE seconds IS NOT NULL
    UNION ALL
    SELECT job_key, 'stage', stage, sum(epoch(until - since)) FROM job_spans GROUP BY ALL
    UNION ALL
    SELECT job_key, 'cause', cause, sum(epoch(until - since)) FROM job_spans WHERE cause IS NOT NULL GROUP BY ALL
)

SELECT scale_set, at_least, measure, measured.name, seconds, repository, attempt, queued_at, started_at, waited_until
FROM measured JOIN judged_jobs USING (job_key)
WHERE NOT is_carried_over
ORDER BY scale_set, at_least, measure, measured.name
