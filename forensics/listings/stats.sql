-- Percentiles of waiting time for each scale set: of whole waits, of each stage, and of the time put down to each cause.
WITH spans AS (
    SELECT span.* FROM wait_spans AS span SEMI JOIN asked_jobs AS job
        ON span.run_id IS NOT DISTINCT FROM job.run_id AND span.job_id IS NOT DISTINCT FROM job.job_id
        AND span.runner IS NOT DISTINCT FROM job.runner
),

per_job AS (
    SELECT scale_set, 'wait' AS measure, NULL AS name, wait_seconds AS seconds FROM asked_jobs WHERE wait_seconds IS NOT NULL
    UNION ALL
    SELECT scale_set, 'stage', stage, sum(seconds) FROM spans GROUP BY scale_set, stage, run_id, job_id, runner
    UNION ALL
    SELECT scale_set, 'cause', cause, sum(seconds) FROM spans WHERE cause IS NOT NULL GROUP BY scale_set, cause, run_id, job_id, runner
)

SELECT
    scale_set, measure, name,
    count(*) AS jobs,
    round(quantile_disc(seconds, 0.5), 3) AS p50_seconds,
    round(quantile_disc(seconds, 0.9), 3) AS p90_seconds,
    round(quantile_disc(seconds, 0.99), 3) AS p99_seconds,
    round(max(seconds), 3) AS max_seconds,
    round(sum(seconds), 3) AS total_seconds
FROM per_job
GROUP BY scale_set, measure, name
ORDER BY sum(if(measure = 'wait', total_seconds, 0)) OVER (PARTITION BY scale_set) DESC, scale_set, measure DESC, total_seconds DESC, name
