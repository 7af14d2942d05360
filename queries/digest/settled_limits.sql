-- Each scale set's minRunners and maxRunners in this period: as first stated, and each time that they changed. A listener
-- states the limits that are in force, and a spec those that are asked for. With no limit, `max_runners` is null.
WITH limits AS (SELECT 2147483647 AS no_limit),

stated AS (
    SELECT scale_set, 'listener' AS stated_by, coalesce(time, '-infinity') AS time, fact_id AS position, min_runners, max_runners
    FROM targets WHERE min_runners IS NOT NULL AND max_runners IS NOT NULL
    UNION ALL
    SELECT scale_set, 'spec', coalesce(time, '-infinity'), nth, coalesce(min_runners, 0), max_runners
    FROM scale_set_specs WHERE spec IS NOT NULL
)

SELECT scale_set, stated_by, time, min_runners, nullif(max_runners, no_limit) AS max_runners
FROM (
    FROM stated WHERE scale_set IS NOT NULL AND settles_here(time)
    QUALIFY position = max(position) OVER (PARTITION BY scale_set, stated_by, time)
), limits
QUALIFY (min_runners, max_runners) IS DISTINCT FROM lag((min_runners, max_runners)) OVER (PARTITION BY scale_set, stated_by ORDER BY time)
