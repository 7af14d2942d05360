-- The mean numbers of busy and idle runners, in each slot in which a scale set's runners were observed.
WITH pieces AS (
    SELECT span.*, slot, unnest(range(time_bucket(slot, span.since), span.until, slot)) AS slot_since
    FROM replay_observed_time AS span, replay_window
    WHERE scale_set IN (SELECT scale_set FROM replay_runner_time)
),

observed AS (
    SELECT
        scale_set, slot_since, max(least(until, slot_since + slot)) AS until,
        sum(epoch_ms(least(until, slot_since + slot)) - epoch_ms(greatest(since, slot_since))) / 1000 AS seconds
    FROM pieces GROUP BY ALL
)

SELECT
    scale_set, slot_since, epoch(until) AS until,
    round(coalesce(busy_seconds, 0) / seconds, 3) AS busy, round(coalesce(idle_seconds, 0) / seconds, 3) AS idle
FROM observed LEFT JOIN replay_runner_time USING (scale_set, slot_since)
WHERE seconds > 0
