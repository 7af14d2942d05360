-- Each tick that a row is dated in, and whether a collector's own clock dated one.
SELECT (epoch(tick) / epoch(tick()))::BIGINT AS number, bool_or(is_by_collector) AS is_by_collector
FROM (SELECT unnest([first_tick, last_tick, reported_tick]) AS tick, is_by_collector FROM census)
WHERE isfinite(tick)
GROUP BY ALL
