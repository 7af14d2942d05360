-- The seconds that each scale set's runners spent busy and idle, in each slot of the window in which they spent any.
WITH bounds AS (SELECT *, slot >= INTERVAL 1 HOUR AS is_long FROM replay_window),

parts AS (
    SELECT hours.* FROM digested_runner_hours AS hours, bounds WHERE is_long AND time >= whole_hours_since AND time < whole_hours_until
    UNION ALL BY NAME
    SELECT minutes.* FROM digested_runner_minutes AS minutes, bounds
    WHERE time >= date_trunc('minute', since) AND time < until AND NOT (is_long AND time >= whole_hours_since AND time < whole_hours_until)
)

SELECT
    scale_set, time_bucket(slot, time) AS slot_since, min(time) AS first_seen_at,
    sum(busy_milliseconds) / 1000 AS busy_seconds, sum(idle_milliseconds) / 1000 AS idle_seconds
FROM parts, bounds
GROUP BY ALL
