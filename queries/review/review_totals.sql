-- One row for the window, and one for the period before it if that had jobs. Time at GitHub's gates is no wait for a runner.
WITH waited AS (
    SELECT
        period,
        sum(jobs) FILTER (stage IS NULL) AS jobs, sum(lower_bounds) FILTER (stage IS NULL) AS lower_bounds,
        sum(seconds) FILTER (stage IS NULL) AS waited_seconds, sum(seconds) FILTER (stage = 'github-gate') AS gate_seconds
    FROM waiting_sums WHERE period IS NOT NULL GROUP BY ALL
),

lost AS (
    SELECT period, sum(seconds) FILTER (stage != 'github-gate') AS lost_seconds, count(*) FILTER (has_failed) AS failed_jobs
    FROM reviewed_losses GROUP BY ALL
)

SELECT
    period, coalesce(jobs, 0) AS jobs, coalesce(lower_bounds, 0) AS lower_bounds, round(coalesce(waited_seconds, 0), 3) AS waited_seconds,
    round(coalesce(lost_seconds, 0), 3) AS lost_seconds, round(coalesce(gate_seconds, 0), 3) AS gate_seconds,
    coalesce(failed_jobs, 0) AS failed_jobs
FROM waited FULL JOIN lost USING (period)
