-- The minutes that this period settles in which a cluster was observed: it was watched, an imported file spans them, or ARC said something.
WITH watches AS (
    SELECT cluster, cluster AS strand, greatest(watched.since, settles_since) AS since, least(watched.until, settles_until + INTERVAL 1 MINUTE) AS until
    FROM watched, horizon
    WHERE kind IN ('file', 'logs', 'pods', 'ephemeralrunners') AND isfinite(watched.since) AND isfinite(watched.until)
),

unbroken AS (
    SELECT cluster, min(since) AS since, max(until) AS until
    FROM with_stretch(watches, INTERVAL 0 SECOND) WHERE since < until
    GROUP BY cluster, stretch
),

minutes AS (
    SELECT cluster, unnest(range(date_trunc('minute', since), until, INTERVAL 1 MINUTE)) AS minute FROM unbroken
    UNION
    SELECT cluster, date_trunc('minute', seen_at) FROM signals WHERE component IN ('controller', 'listener', 'runner') AND said_by != 'job'
)

SELECT cluster, minute FROM minutes WHERE isfinite(minute) AND settles_here(minute)
