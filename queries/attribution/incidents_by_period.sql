-- For each period, the incidents that can bear on its jobs, and their roots. Their times stop at the period's end, so
-- that a fault which goes on does not change what a closed period is keyed by.
WITH near AS (
    SELECT number, incident_id
    FROM standing_incidents JOIN periods
        ON coalesce(started_at, '-infinity') < until
        AND coalesce(greatest(holds_until, last_seen) + longest_aftermath(), 'infinity') >= jobs_since
    WHERE NOT is_blip
),

with_roots AS (FROM near UNION SELECT number, root_id FROM near JOIN chains ON result_id = incident_id),

watch_spans AS (SELECT *, (cluster, source, pod_uid) AS strand FROM digested_controller_watch WHERE since IS NOT NULL),

-- For each moment at which a watch of a controller began: how far the watches that had begun by then reach.
watches AS (
    SELECT min(since) AS watched_since, max(max(until)) OVER (ORDER BY min(since)) AS watched_until
    FROM with_stretch(watch_spans, INTERVAL 1 SECOND)
    GROUP BY strand, stretch
),

watched_incidents AS (SELECT * FROM standing_incidents ASOF LEFT JOIN watches ON last_seen >= watched_since)

SELECT
    number, incident_id, cause, scope, cluster, scale_set, struck_runner, job_key, strikes_jobs, stage, certainty, result_count, started_at,
    if(last_seen > until, until, last_seen) AS last_seen,
    if(holds_until > until, until, holds_until) AS holds_until,
    if(watched_until > until, until, watched_until) AS watched_until
FROM with_roots JOIN watched_incidents USING (incident_id) JOIN periods USING (number)
ORDER BY number
