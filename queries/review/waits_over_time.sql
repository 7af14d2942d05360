-- One row per slot of the window in which jobs were queued.
WITH by_stage AS (
    SELECT slot, stage, round(sum(seconds), 3) AS seconds FROM waiting_sums WHERE stage IS NOT NULL GROUP BY ALL
),

stages AS (SELECT slot, list({'stage': stage, 'seconds': seconds} ORDER BY stage) AS stages FROM by_stage GROUP BY ALL)

SELECT
    slot AS time, jobs, round(percentiles[1], 3) AS median_seconds, round(percentiles[2], 3) AS p95_seconds,
    coalesce(stages, []) AS stages
FROM wait_percentiles LEFT JOIN stages USING (slot)
WHERE slot IS NOT NULL
