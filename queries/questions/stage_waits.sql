-- How long the jobs that waited within the window spent in each stage, by scale set.
WITH spans AS (
    SELECT job_key, scale_set, unnest(wait) AS span FROM asked_jobs
    WHERE scale_set IS NOT NULL AND waited_until >= (SELECT since FROM asked)
),

stages AS (SELECT job_key, scale_set, span.stage, sum(epoch(span.until - span.since)) AS seconds FROM spans GROUP BY ALL)

SELECT scale_set, stage, quantile_disc(seconds, 0.5) AS median_seconds, quantile_disc(seconds, 0.9) AS p90_seconds
FROM stages
GROUP BY scale_set, stage
ORDER BY scale_set, stage
