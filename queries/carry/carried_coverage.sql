-- The older coverage that the next period is given. It goes back no further than the rows that it vouches for.
WITH needs AS (
    SELECT source, min(time) AS needed_since FROM carried_logs GROUP BY ALL
    UNION ALL
    SELECT source, min(hole.since) FROM holes AS hole WHERE is_unsettled(hole.until) GROUP BY ALL
    UNION ALL
    SELECT source, carries_until FROM watched, horizon WHERE watched.until >= carries_until
),

spans AS (
    SELECT
        cluster, kind, source, namespace, pod, pod_uid, false AS gap,
        greatest(watched.since, needed_since) AS since, least(watched.until, carries_until) AS until
    FROM watched JOIN (SELECT source, min(needed_since) AS needed_since FROM needs GROUP BY ALL) USING (source), horizon
    WHERE watched.since < carries_until AND watched.until > needed_since AND needed_since < carries_until
),

-- Silence proves nothing about a runner whose log has a hole.
runner_holes AS (
    SELECT hole.*, true AS gap FROM holes AS hole, horizon WHERE hole.until < carries_until AND pod IN (FROM carried_runners)
),

-- Nor does a missing object, unless its kind was watched to the end.
last_watches AS (
    SELECT coverage.* FROM stored_coverage AS coverage, horizon
    WHERE kind NOT IN ('logs', 'file') AND coverage.until < carries_until
    QUALIFY row_number() OVER (PARTITION BY cluster, kind ORDER BY coverage.until DESC, gap, source, coverage.since, capture) = 1
)

FROM last_watches
UNION ALL BY NAME FROM spans
UNION ALL BY NAME FROM runner_holes
