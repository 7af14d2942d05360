-- The same as runner_minutes, by the hour, for a long review. Two periods may each have a part of one hour.
SELECT
    scale_set, date_trunc('hour', time) AS time,
    sum(busy_milliseconds)::BIGINT AS busy_milliseconds, sum(idle_milliseconds)::BIGINT AS idle_milliseconds
FROM runner_minutes
GROUP BY ALL
