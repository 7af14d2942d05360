-- One row per change of a scale set's limits. The latest word counts, whether it is its listener's or its spec's.
WITH latest AS (FROM known_limits QUALIFY row_number() OVER (PARTITION BY scale_set, time ORDER BY stated_by = 'listener' DESC) = 1)

SELECT scale_set, time, min_runners, max_runners
FROM latest
QUALIFY (min_runners, max_runners) IS DISTINCT FROM lag((min_runners, max_runners)) OVER (PARTITION BY scale_set ORDER BY time)
