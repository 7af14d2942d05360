-- The hours before the window in which to look for recovery: each that had a fault, and the one after it.
WITH hours AS (
    SELECT DISTINCT date_trunc('hour', time) + unnest([INTERVAL 0 HOUR, INTERVAL 1 HOUR]) AS hour
    FROM (SELECT time FROM stored_logs UNION ALL SELECT time FROM stored_events)
    WHERE time < $since
)

SELECT min(hour) AS first, least(max(hour) + INTERVAL 1 HOUR, $since) AS last
FROM (SELECT hour, hour - to_hours(row_number() OVER (ORDER BY hour)) AS stretch FROM hours)
GROUP BY stretch
