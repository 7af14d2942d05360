-- How long the jobs that waited within the data's last hour spent in each stage, by scale set.
WITH limits AS (SELECT INTERVAL 1 HOUR AS recent),

spans AS (
    SELECT job_key, scale_set, unnest(wait) AS span FROM asked_jobs
    WHERE scale_set IS NOT NULL AND waited_until >= (SELECT as_of - recent FROM extent, limits)
),

stages AS (SELECT job_key, scale_set, span.stage, sum(epoch(span.until - span.since)) AS seconds FROM spans GROUP BY ALL)

SELECT scale_set, stage, quantile_disc(seconds, 0.5) AS median_seconds, quantile_disc(seconds, 0.9) AS p90_seconds
FROM stages
GROUP BY scale_set, stage
ORDER BY scale_set, stage
