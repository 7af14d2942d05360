-- For `review`: the time that each scale set's runners spent busy and idle, in each observed minute that this period settles.
WITH bounds AS (SELECT min(minute) AS first_minute, max(minute) + INTERVAL 1 MINUTE AS last_minute_end FROM observed_minutes),

phases AS (
    SELECT
        scale_set, phase = 'busy' AS is_busy,
        greatest(since, first_minute) AS since, least(until, final_at, last_minute_end, observed_until) AS until
    FROM runner_phases JOIN runner_ends USING (runner), bounds, (SELECT observed_until FROM extent)
    -- Without its log, a runner whose container runs is taken to be connected.
    WHERE first_minute IS NOT NULL AND (phase IN ('busy', 'idle') AND is_seen OR phase = 'connected' AND NOT is_seen)
),

pieces AS (
    SELECT *, unnest(range(date_trunc('minute', since), until, INTERVAL 1 MINUTE)) AS minute FROM phases WHERE since < until
),

measured AS (
    SELECT scale_set, minute, is_busy, epoch_ms(least(until, minute + INTERVAL 1 MINUTE)) - epoch_ms(greatest(since, minute)) AS milliseconds
    FROM pieces JOIN scale_sets USING (scale_set)
    SEMI JOIN observed_minutes AS observed ON observed.minute = pieces.minute AND coalesce(observed.cluster = scale_sets.cluster, true)
)

SELECT
    scale_set, minute AS time,
    sum(if(is_busy, milliseconds, 0))::BIGINT AS busy_milliseconds, sum(if(is_busy, 0, milliseconds))::BIGINT AS idle_milliseconds
FROM measured
GROUP BY ALL
ORDER BY scale_set, time
