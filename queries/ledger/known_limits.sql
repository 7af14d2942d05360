-- One row per change of a scale set's minRunners or maxRunners, as its listener stated it and as its spec did.
SELECT scale_set, stated_by, time, min_runners, max_runners
FROM digested_settled_limits
QUALIFY (min_runners, max_runners) IS DISTINCT FROM lag((min_runners, max_runners)) OVER (PARTITION BY scale_set, stated_by ORDER BY time)
