-- Percentiles of waiting time for each scale set: of whole waits, of each stage, and of the time put down to each cause.
-- Waits that are known only as lower bounds get rows of their own.
WITH figures AS (
    SELECT
        scale_set, at_least, measure, name, count(*) AS jobs,
        quantile_disc(seconds, [0.5, 0.9, 0.99]) AS percentiles, max(seconds) AS max_seconds, sum(seconds) AS total_seconds
    FROM digested_wait_measures AS job
    WHERE is_listed(job, $scale_set, $repository, $since, $until)
    GROUP BY scale_set, at_least, measure, name
)

SELECT
    scale_set, measure, name, jobs,
    round(percentiles[1], 3) AS p50_seconds, round(percentiles[2], 3) AS p90_seconds, round(percentiles[3], 3) AS p99_seconds,
    round(max_seconds, 3) AS max_seconds, round(total_seconds, 3) AS total_seconds, at_least
FROM figures
ORDER BY round(sum(total_seconds) FILTER (measure = 'wait') OVER (PARTITION BY scale_set), 3) DESC, scale_set, at_least,
    measure DESC, round(figures.total_seconds, 3) DESC, name
